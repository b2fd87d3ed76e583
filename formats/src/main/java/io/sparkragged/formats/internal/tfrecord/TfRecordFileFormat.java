package io.sparkragged.formats.internal.tfrecord;

import io.sparkragged.bridge.internal.shim.SparkLine;
import io.sparkragged.formats.internal.DamageFilter;
import io.sparkragged.formats.internal.FileException;
import io.sparkragged.formats.internal.JavaFileFormat;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.mapreduce.Job;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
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

  /** Spark refuses any other type, naming the column. */
  @Override
  public boolean supportDataType(DataType type) {
    SparkLine.check();
    return FeatureColumn.of("", type).isPresent();
  }

  @Override
  public OutputWriterFactory prepareWrite(
      SparkSession spark, Job job, Map<String, String> options, StructType schema) {
    boolean gzip = TfRecordOptions.of(options).gzip();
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
    if (files.isEmpty()) {
      return Option.empty();
    }
    return Option.apply(SchemaInference.of(spark, files, options));
  }

  @Override
  protected Function1<PartitionedFile, Iterator<InternalRow>> rowReader(
      SparkSession spark,
      StructType all,
      StructType required,
      Map<String, String> options,
      Configuration hadoop) {
    boolean caseSensitive = spark.sessionState().conf().caseSensitiveAnalysis();
    RowReader reader =
        new RowReader(
            all, required, caseSensitive, broadcast(spark, hadoop), TfRecordOptions.of(options));
    return DamageFilter.around(reader, options, FileException::isDamage);
  }
}
