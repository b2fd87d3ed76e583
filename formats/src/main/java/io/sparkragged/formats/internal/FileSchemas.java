package io.sparkragged.formats.internal;

import java.io.IOException;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** The distinct schemas of files that state theirs, each with the first file that has it. */
public final class FileSchemas implements FileSurvey.Findings {
  private static final long serialVersionUID = 1L;

  private final Reader reader;
  private final LinkedHashMap<StructType, String> files = new LinkedHashMap<>();

  /** Reads the schema of one file. */
  public interface Reader extends Serializable {
    StructType schemaOf(Path file, long bytes, Configuration hadoop) throws IOException;
  }

  /** What a merge throws for a column whose types in two schemas do not go together. */
  static final class Conflict extends FileException {
    private static final long serialVersionUID = 1L;

    private final String column;
    private final DataType first;
    private final DataType second;

    Conflict(String column, DataType first, DataType second) {
      this(column, first, "another", second, "one file");
    }

    private Conflict(String column, DataType first, String one, DataType second, String other) {
      super(
          "Column '%s' is %s in %s but %s in %s; give a schema, or read the files apart and cast it"
              .formatted(column, second.catalogString(), other, first.catalogString(), one),
          false);
      this.column = column;
      this.first = first;
      this.second = second;
    }
  }

  private FileSchemas(Reader reader) {
    this.reader = reader;
  }

  /** Reads all the files, or else only up to the first that the survey does not pass over. */
  public static FileSchemas read(
      SparkSession spark, FileSurvey survey, List<FileStatus> files, boolean all, Reader reader) {
    FileSchemas schemas = new FileSchemas(reader);
    // A Spark job pays off only for many files, so this shares the threshold of parallel listing.
    if (all && files.size() > spark.sessionState().conf().parallelPartitionDiscoveryThreshold()) {
      survey
          .inTasks(spark, files, () -> new FileSchemas(reader), FileSchemas.class)
          .forEach(part -> part.files.forEach(schemas.files::putIfAbsent));
    } else {
      for (int i = 0; i < files.size() && (all || schemas.files.isEmpty()); i++) {
        survey.onDriver(files.get(i), schemas);
      }
    }
    return schemas;
  }

  @Override
  public void add(Path file, long bytes, Configuration hadoop) throws IOException {
    files.putIfAbsent(reader.schemaOf(file, bytes, hadoop), CurrentFile.display(file.toUri()));
  }

  public Option<StructType> merged(TypeMerger merger) {
    StructType merged = null;
    for (Map.Entry<StructType, String> file : files.entrySet()) {
      try {
        merged = merged == null ? file.getKey() : merger.merge(merged, file.getKey());
      } catch (Conflict conflict) {
        // The merged type no longer tells which file brought it.
        files.entrySet().forEach(other -> requireAgreement(merger, other, file));
        throw conflict;
      }
    }
    return Option.apply(merged);
  }

  private static void requireAgreement(
      TypeMerger merger, Map.Entry<StructType, String> one, Map.Entry<StructType, String> other) {
    try {
      merger.merge(one.getKey(), other.getKey());
    } catch (Conflict found) {
      throw new Conflict(found.column, found.first, one.getValue(), found.second, other.getValue());
    }
  }
}
