package io.sparkragged.formats.internal.parquet;

import io.sparkragged.formats.internal.parquet.read.ListReadingFormat;
import io.sparkragged.formats.internal.parquet.write.PagedWriterFactory;
import io.sparkragged.udf.internal.SparkLine;
import org.apache.hadoop.mapreduce.Job;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.types.StructType;

/**
 * The {@code ragged-parquet} data source: ordinary Parquet, written a page at a time.
 *
 * <p>Only the reader and the writer of a single file differ from Spark's. Partitions, buckets, save
 * modes and the commit protocol are inherited.
 */
public final class RaggedParquetFileFormat extends ListReadingFormat {
  private static final long serialVersionUID = 1L;

  @Override
  public String shortName() {
    return "ragged-parquet";
  }

  @Override
  public OutputWriterFactory prepareWrite(
      SparkSession spark,
      Job job,
      scala.collection.immutable.Map<String, String> options,
      StructType schema) {
    SparkLine.check();
    return new PagedWriterFactory(super.prepareWrite(spark, job, options, schema));
  }
}
