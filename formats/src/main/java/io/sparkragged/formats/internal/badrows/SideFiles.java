package io.sparkragged.formats.internal.badrows;

import io.sparkragged.bridge.internal.Shared;
import io.sparkragged.bridge.internal.shim.Scala;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;

/** The Parquet files of a {@link SideOutput}, which stay hidden until they are committed. */
final class SideFiles implements Serializable {
  private static final long serialVersionUID = 1L;

  final StructType schema;
  private final String folder;
  private final String hidden = "_" + UUID.randomUUID();
  private final OutputWriterFactory writers;
  private final Shared<SerializableConfiguration> hadoop;

  SideFiles(SparkSession spark, Path folder, StructType schema) {
    this.schema = (StructType) schema.asNullable();
    this.folder = folder.toString();
    Job job;
    try {
      job = Job.getInstance(spark.sessionState().newHadoopConf());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    writers = new ParquetFileFormat().prepareWrite(spark, job, Scala.map(Map.of()), this.schema);
    // The session may ask for milliseconds, but these rows must keep the values that were read.
    job.getConfiguration().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
    hadoop = new Shared<>(spark, new SerializableConfiguration(job.getConfiguration()));
  }

  OutputWriter open(int partition) {
    TaskAttemptContext task =
        new TaskAttemptContextImpl(hadoop.value().value(), new TaskAttemptID());
    String name =
        String.format(
            Locale.ROOT,
            "part-%05d-%s%s",
            partition,
            UUID.randomUUID(),
            writers.getFileExtension(task));
    return writers.newInstance(new Path(new Path(folder, hidden), name).toString(), schema, task);
  }

  /** Shows the given files and deletes the others. An empty folder gets a file for its schema. */
  void commit(List<String> written) throws IOException {
    Path target = new Path(folder);
    Path success = new Path(target, "_SUCCESS");
    FileSystem fileSystem = target.getFileSystem(hadoop.value().value());
    List<String> files = written;
    if (written.isEmpty() && !fileSystem.exists(success)) {
      OutputWriter empty = open(0);
      empty.close();
      files = List.of(empty.path());
    }
    for (String file : files) {
      Path source = new Path(file);
      if (!fileSystem.rename(source, new Path(target, source.getName()))) {
        throw new IOException("Could not move " + source + " to " + target);
      }
    }
    fileSystem.delete(new Path(target, hidden), true);
    fileSystem.create(success, true).close();
  }
}
