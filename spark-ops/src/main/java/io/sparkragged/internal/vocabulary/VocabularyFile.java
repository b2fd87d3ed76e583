package io.sparkragged.internal.vocabulary;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.UUID;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** The file of a saved vocabulary, on any Hadoop file system. */
public final class VocabularyFile {
  private final FileSystem files;
  private final Path path;

  public VocabularyFile(SparkSession spark, Path path) throws IOException {
    files = path.getFileSystem(spark.sessionState().newHadoopConf());
    this.path = path;
  }

  public Terms read() throws IOException {
    if (files.getFileStatus(path).isDirectory()) {
      throw new FileNotFoundException(path + " is a folder, but a vocabulary is one file");
    }
    return new VocabularyJson(path.toString(), () -> withoutChecksums().open(path)).read();
  }

  public void write(Terms terms, boolean overwrite) throws IOException {
    boolean exists = files.exists(path);
    if (exists && !(overwrite && files.getFileStatus(path).isFile())) {
      throw new FileAlreadyExistsException(path + (overwrite ? " is a folder" : " already exists"));
    }
    Path draft = new Path(path.getParent(), ".vocabulary-" + UUID.randomUUID());
    try (OutputStream out = withoutChecksums().create(draft, false)) {
      VocabularyJson.print(terms, out);
    } catch (IOException e) {
      files.delete(draft, false);
      throw e;
    }
    if ((exists && !files.delete(path, false)) || !files.rename(draft, path)) {
      throw new IOException("The vocabulary is in " + draft + " but could not be moved to " + path);
    }
  }

  /** A local disk would keep a checksum in a file of its own, which an edit by hand outdates. */
  private FileSystem withoutChecksums() {
    return files instanceof ChecksumFileSystem checked ? checked.getRawFileSystem() : files;
  }
}
