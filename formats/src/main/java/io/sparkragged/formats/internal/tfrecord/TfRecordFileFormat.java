package io.sparkragged.formats.internal.tfrecord;

import io.sparkragged.bridge.internal.shim.SparkLine;
import io.sparkragged.formats.internal.DamageFilter;
import io.sparkragged.formats.internal.DatasetFiles;
import io.sparkragged.formats.internal.FileException;
import io.sparkragged.formats.internal.JavaFileFormat;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.mapreduce.Job;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import scala.Function1;
import scala.Option;
import scala.collection.Iterator;
import scala.collection.immutable.Map;

/**
 * The {@code ragged-tfrecord} data source: a {@code tf.train.Example} or {@code SequenceExample}
 * for each row. Partitions, save modes and the commit protocol are Spark's.
 */
public final class TfRecordFileFormat extends JavaFileFormat {
  static final String NAME = "ragged-tfrecord";

  @Override
  public String shortName() {
    return NAME;
  }

  /** Whether bytes start with a record's length and the checksum of that. */
  public static boolean startsFile(byte[] bytes) {
    return bytes.length >= Framing.HEADER_BYTES && Framing.isIntact(bytes, Long.BYTES);
  }

  /** Spark refuses any other type, naming the column. */
  @Override
  public boolean supportDataType(DataType type) {
    SparkLine.check();
    return FeatureColumn.canHold(type);
  }

  @Override
  public OutputWriterFactory prepareWrite(
      SparkSession spark, Job job, Map<String, String> options, StructType schema) {
    boolean gzip = TfRecordOptions.of(options).gzip();
    FeatureColumn.requireDistinct(schema, spark.sessionState().conf().caseSensitiveAnalysis());
    for (FeatureColumn column : FeatureColumn.allOf(schema)) {
      if (column.losesPrecision()) {
        // Not through the log, which the jobs and many users turn off.
        System.err.printf(
            "Warning: TFRecord has only 32-bit floats, so the %s values of the column '%s' lose"
                + " precision beyond about 7 digits; cast them to float to accept that.%n",
            column.leaf().catalogString(), column.name());
      }
    }
    return new RowWriterFactory(gzip);
  }

  @Override
  protected Option<StructType> schemaOf(
      SparkSession spark, Map<String, String> options, List<FileStatus> files) {
    List<FileStatus> data = DatasetFiles.among(spark, options, files);
    if (data.isEmpty()) {
      return Option.empty();
    }
    return Option.apply(SchemaInference.of(spark, data, options));
  }

  @Override
  protected Function1<PartitionedFile, Iterator<InternalRow>> rowReader(
      SparkSession spark,
      StructType all,
      StructType required,
      Map<String, String> options,
      Configuration hadoop) {
    boolean caseSensitive = spark.sessionState().conf().caseSensitiveAnalysis();
    FeatureColumn.requireDistinct(all, caseSensitive);
    Broadcast<SerializableConfiguration> settings = broadcast(spark, hadoop);
    RowReader reader =
        new RowReader(all, required, caseSensitive, settings, TfRecordOptions.of(options));
    return DamageFilter.around(
        DatasetFiles.around(reader, settings, options), options, FileException::isDamage);
  }
}
