package io.sparkragged.formats.internal.parquet;

import static org.apache.parquet.hadoop.ParquetOutputFormat.COMPRESSION;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.bridge.internal.shim.SparkLine;
import io.sparkragged.formats.internal.DamageFilter;
import io.sparkragged.formats.internal.Nanoseconds;
import io.sparkragged.formats.internal.Options;
import io.sparkragged.formats.internal.parquet.read.ListReadingFormat;
import io.sparkragged.formats.internal.parquet.write.PagedWriterFactory;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.mapreduce.Job;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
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
  private static final String NAME = "ragged-parquet";

  /** Beside Spark's options. The library's many other keys pass as Hadoop's settings do. */
  private static final List<String> OPTIONS =
      List.of(
          Nanoseconds.TRUNCATE,
          Nanoseconds.PREFIX,
          "parquet.compression",
          "parquet.compression.codec.",
          "parquet.block.size",
          "parquet.block.row.count.limit",
          "parquet.writer.max-padding",
          "parquet.writer.version",
          "parquet.page.size",
          "parquet.page.row.count.limit",
          "parquet.page.size.row.check.min",
          "parquet.page.size.row.check.max",
          "parquet.enable.dictionary",
          "parquet.enable.dictionary#",
          "parquet.dictionary.page.size",
          "parquet.page.write-checksum.enabled",
          "parquet.page.verify-checksum.enabled",
          "parquet.statistics.truncate.length",
          "parquet.columnindex.truncate.length",
          "parquet.memory.pool.ratio",
          "parquet.bloom.filter.enabled",
          "parquet.bloom.filter.enabled#");

  /**
   * Spark allows column defaults only for the sources that a setting lists, and offers a source no
   * other call before it checks a table. A list that the user has set is left alone.
   */
  public RaggedParquetFileFormat() {
    String key = SQLConf.DEFAULT_COLUMN_ALLOWED_PROVIDERS().key();
    SQLConf session = SQLConf.get();
    if (TaskContext.get() == null && !session.contains(key)) {
      session.setConfString(key, session.getConfString(key) + "," + NAME);
    }
  }

  @Override
  public String shortName() {
    return NAME;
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
    String prefix = checked(options).get(Nanoseconds.PREFIX, "");
    return ParquetSchemas.infer(spark, NAME, options, prefix, Scala.list(files));
  }

  @Override
  public OutputWriterFactory prepareWrite(
      SparkSession spark,
      Job job,
      scala.collection.immutable.Map<String, String> options,
      StructType schema) {
    SparkLine.check();
    checked(options);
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
      List<Filter> filters,
      scala.collection.immutable.Map<String, String> options,
      Configuration hadoop) {
    Nanoseconds nanoseconds = Nanoseconds.of(spark, checked(options), Nanoseconds.WARN);
    return DamageFilter.around(
        new ConvertingReader(
            reader, spark, required, partitions, filters, nanoseconds, options, hadoop),
        options,
        ParquetDamage::isDamage);
  }

  private static Options checked(scala.collection.immutable.Map<String, String> options) {
    return new Options(NAME, options)
        .requireKnown(
            Stream.concat(OPTIONS.stream(), Options.ofSpark("parquet").stream()).toList());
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
