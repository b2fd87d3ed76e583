package io.sparkragged.formats.internal.parquet.read;

import io.sparkragged.bridge.internal.Settings;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.bridge.internal.shim.SparkLine;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.IsNotNull;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.collection.Iterator;

/**
 * Parquet whose lists, with any structs in them, are decoded a run at a time. Spark's reader, which
 * visits every element's levels several times, reads the other columns. It reads all columns if the
 * file has a layout or encoding that the list reader lacks.
 */
public class ListReadingFormat extends ParquetFileFormat {
  private static final long serialVersionUID = 1L;

  // Scala 2.12 and 2.13 mean different types by Seq. Each build overrides one of these two.

  @SuppressWarnings("MissingOverride")
  public final Function1<PartitionedFile, Iterator<InternalRow>> buildReaderWithPartitionValues(
      SparkSession spark,
      StructType dataSchema,
      StructType partitionSchema,
      StructType required,
      scala.collection.immutable.Seq<Filter> filters,
      scala.collection.immutable.Map<String, String> options,
      Configuration hadoop) {
    return buildReaderWithPartitionValues(
        spark,
        dataSchema,
        partitionSchema,
        required,
        (scala.collection.Seq<Filter>) filters,
        options,
        hadoop);
  }

  @SuppressWarnings("MissingOverride")
  public final Function1<PartitionedFile, Iterator<InternalRow>> buildReaderWithPartitionValues(
      SparkSession spark,
      StructType dataSchema,
      StructType partitionSchema,
      StructType required,
      scala.collection.Seq<Filter> filters,
      scala.collection.immutable.Map<String, String> options,
      Configuration hadoop) {
    SparkLine.check();
    return wrapReader(
        reader(spark, dataSchema, partitionSchema, required, filters, options, hadoop),
        spark,
        required,
        partitionSchema,
        Scala.list(filters),
        options,
        hadoop);
  }

  /**
   * Adds nothing here, so that as a substitute for Spark's source it fails and skips files alike.
   */
  protected Function1<PartitionedFile, Iterator<InternalRow>> wrapReader(
      Function1<PartitionedFile, Iterator<InternalRow>> reader,
      SparkSession spark,
      StructType required,
      StructType partitions,
      List<Filter> filters,
      scala.collection.immutable.Map<String, String> options,
      Configuration hadoop) {
    return reader;
  }

  private static Function1<PartitionedFile, Iterator<InternalRow>> reader(
      SparkSession spark,
      StructType dataSchema,
      StructType partitionSchema,
      StructType required,
      scala.collection.Seq<Filter> filters,
      scala.collection.immutable.Map<String, String> options,
      Configuration hadoop) {
    SQLConf settings = spark.sessionState().conf();
    boolean applies =
        Arrays.stream(required.fields()).anyMatch(ListColumn::canRead)
            && options.get(FileFormat.OPTION_RETURNING_BATCH()).contains("true")
            && allowedBy(settings);
    Function1<PartitionedFile, Iterator<InternalRow>> sparkReader =
        new ParquetFileFormat()
            .buildReaderWithPartitionValues(
                spark, dataSchema, partitionSchema, required, filters.toList(), options, hadoop);
    if (!applies) {
      return sparkReader;
    }
    // Spark applies every filter again, so those that seldom skip anything can be left out.
    List<Filter> pushed =
        filters.forall(filter -> filter instanceof IsNotNull) ? List.of() : Scala.list(filters);
    ListScan scan =
        new ListScan(
            required,
            settings.parquetVectorizedReaderBatchSize(),
            FileTimes.Defaults.of(settings, options),
            pushed.isEmpty() ? null : PageFilter.of(pushed, settings, hadoop));
    StructType others = scan.otherColumns();
    Function1<PartitionedFile, Iterator<InternalRow>> otherColumnsReader =
        others.isEmpty() && partitionSchema.isEmpty()
            ? null
            : new ParquetFileFormat()
                .buildReaderWithPartitionValues(
                    spark,
                    dataSchema,
                    partitionSchema,
                    others,
                    Scala.<Filter>seq(pushed),
                    options,
                    new Configuration(hadoop));
    return new ReaderChooser(
        scan, sparkReader, otherColumnsReader, new SharedConfiguration(spark, hadoop));
  }

  private static boolean allowedBy(SQLConf settings) {
    return !settings.offHeapColumnVectorEnabled()
        && !settings.parquetFieldIdReadEnabled()
        && Settings.parquetListReader();
  }
}
