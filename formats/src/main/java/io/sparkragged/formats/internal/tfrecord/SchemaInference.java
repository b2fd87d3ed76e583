package io.sparkragged.formats.internal.tfrecord;

import io.sparkragged.formats.internal.FileSurvey;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Map;

/** Finds the schema from every record of every file, as a sample could miss a feature. */
final class SchemaInference implements FileSurvey.Findings {
  private static final long serialVersionUID = 1L;

  private final FeatureSummaries summaries = new FeatureSummaries();
  private final TfRecordOptions options;

  private SchemaInference(TfRecordOptions options) {
    this.options = options;
  }

  static StructType of(SparkSession spark, List<FileStatus> files, Map<String, String> given) {
    TfRecordOptions options = TfRecordOptions.of(given);
    FeatureSummaries all = new FeatureSummaries();
    new FileSurvey(spark, TfRecordFileFormat.NAME, given)
        .inTasks(spark, files, () -> new SchemaInference(options), SchemaInference.class)
        .forEach(part -> all.merge(part.summaries));
    StructType features = all.schema(options.inferScalars());
    if (!options.keepsBadRecords()) {
      return features;
    }
    StructType schema = features.add(options.reasonColumn(), DataTypes.StringType);
    return options.recordColumn().isEmpty()
        ? schema
        : schema.add(options.recordColumn(), DataTypes.BinaryType);
  }

  @Override
  public void add(Path file, long bytes, Configuration hadoop) throws IOException {
    try (RecordReader records = RecordReader.open(file, bytes, hadoop, options.maxRecordBytes())) {
      if (options.keepsBadRecords()) {
        summaries.addValid(records, file.toString());
      } else {
        summaries.addAll(records, file.toString());
      }
    }
  }
}
