package io.sparkragged.formats.internal.parquet;

import static org.apache.parquet.hadoop.ParquetOutputFormat.COMPRESSION;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.bridge.internal.shim.SparkLine;
import io.sparkragged.formats.internal.DamageFilter;
import io.sparkragged.formats.internal.parquet.read.ListReadingFormat;
import io.sparkragged.formats.internal.parquet.write.PagedWriterFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.mapreduce.Job;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.Option;
import scala.collection.Iterator;

/**
 * The {@code ragged-parquet} data source: ordinary Parquet, written a page at a time.
 *
 * <p>Only the readers and the writer of a single file differ from Spark's. Partitions, buckets,
 * save modes and the commit protocol are inherited.
 */
public final class RaggedParquetFileFormat extends ListReadingFormat {
  private static final long serialVersionUID = 1L;

  @Override
  public String shortName() {
    return "ragged-parquet";
  }

  // Scala 2.12 and 2.13 mean different types by Seq. Each build overrides one of the pair.

  @SuppressWarnings("MissingOverride")
  public Option<StructType> inferSchema(
      SparkSession spark,
      scala.collection.immutable.Map<String, String> options,
      scala.collection.immutable.Seq<FileStatus> files) {
    return inferSchema(spark, options, (scala.collection.Seq<FileStatus>) files);
  }

  @SuppressWarnings("MissingOverride")
  public Option<StructType> inferSchema(
      SparkSession spark,
      scala.collection.immutable.Map<String, String> options,
      scala.collection.Seq<FileStatus> files) {
    SparkLine.check();
    return ParquetSchemas.infer(spark, shortName(), options, Scala.list(files));
  }

  @Override
  public OutputWriterFactory prepareWrite(
      SparkSession spark,
      Job job,
      scala.collection.immutable.Map<String, String> options,
      StructType schema) {
    SparkLine.check();
    OutputWriterFactory sparkFactory = super.prepareWrite(spark, job, options, schema);
    Configuration settings = job.getConfiguration();
    settings.set(
        COMPRESSION, portable(CompressionCodecName.fromConf(settings.get(COMPRESSION))).name());
    return new PagedWriterFactory(sparkFactory);
  }

  @Override
  protected Function1<PartitionedFile, Iterator<InternalRow>> wrapReader(
      Function1<PartitionedFile, Iterator<InternalRow>> reader,
      SparkSession spark,
      StructType required,
      StructType partitions,
      scala.collection.immutable.Map<String, String> options,
      Configuration hadoop) {
    boolean batches = options.get(FileFormat.OPTION_RETURNING_BATCH()).contains("true");
    return DamageFilter.around(
        new NullColumnReader(reader, spark, required, partitions, batches, hadoop),
        options,
        ParquetDamage::isDamage);
  }

  /** Parquet's first LZ4 codec has Hadoop's framing, which other readers take only in part. */
  private static CompressionCodecName portable(CompressionCodecName codec) {
    if (codec == CompressionCodecName.LZO) {
      throw new IllegalArgumentException(
          "ragged-parquet: readers such as pyarrow cannot open the compression lzo; use snappy,"
              + " zstd, gzip or lz4");
    }
    return codec == CompressionCodecName.LZ4 ? CompressionCodecName.LZ4_RAW : codec;
  }
}
