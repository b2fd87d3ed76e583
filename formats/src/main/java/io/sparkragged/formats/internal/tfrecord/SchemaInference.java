package io.sparkragged.formats.internal.tfrecord;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;

/** Finds the schema from every record of every file, as a sample could miss a feature. */
final class SchemaInference {
  /** Enough tasks to even out files of unequal size, without a task for each small file. */
  private static final int TASKS_PER_CORE = 4;

  private SchemaInference() {}

  static StructType of(
      List<FileStatus> files,
      JavaSparkContext spark,
      Broadcast<SerializableConfiguration> hadoop,
      TfRecordOptions options) {
    List<Source> sources =
        files.stream().map(file -> new Source(file.getPath().toUri(), file.getLen())).toList();
    int tasks = Math.min(sources.size(), TASKS_PER_CORE * spark.defaultParallelism());
    StructType features =
        spark
            .parallelize(sources, tasks)
            .map(source -> census(source, hadoop.value(), options))
            .reduce(FeatureCensus::merge)
            .schema(options.inferScalars());
    if (!options.keepsBadRecords()) {
      return features;
    }
    StructType schema = features.add(options.reasonColumn(), DataTypes.StringType);
    return options.recordColumn().isEmpty()
        ? schema
        : schema.add(options.recordColumn(), DataTypes.BinaryType);
  }

  private static FeatureCensus census(
      Source source, SerializableConfiguration hadoop, TfRecordOptions options) throws IOException {
    FeatureCensus census = new FeatureCensus();
    Path file = new Path(source.location());
    try (RecordReader records =
        RecordReader.open(file, source.bytes(), hadoop.value(), options.maxRecordBytes())) {
      if (options.keepsBadRecords()) {
        census.addSound(records, file.toString());
      } else {
        census.addAll(records, file.toString());
      }
    } catch (FileNotFoundException missing) {
      if (!options.ignoreMissingFiles()) {
        throw missing;
      }
    } catch (TfRecordException corrupt) {
      if (!options.ignoreCorruptFiles()) {
        throw corrupt;
      }
    }
    return census;
  }

  private record Source(URI location, long bytes) implements Serializable {}
}
