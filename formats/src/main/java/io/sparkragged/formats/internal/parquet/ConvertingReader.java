package io.sparkragged.formats.internal.parquet;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.formats.internal.CurrentFile;
import io.sparkragged.formats.internal.Nanoseconds;
import io.sparkragged.formats.internal.parquet.read.FileTimes;
import io.sparkragged.formats.internal.parquet.read.PageFilter;
import io.sparkragged.formats.internal.parquet.read.SharedConfiguration;
import java.io.IOException;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongUnaryOperator;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetInputFormat;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Option;
import scala.collection.Iterator;
import scala.runtime.AbstractFunction1;

/**
 * Reads the files whose wanted columns Spark would refuse or misread. Spark's reader gives their
 * values as they are stored, and each such column is copied into its type. Other files go to the
 * delegate.
 */
final class ConvertingReader extends AbstractFunction1<PartitionedFile, Iterator<InternalRow>>
    implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Function1<PartitionedFile, Iterator<InternalRow>> delegate;
  private final StructType required;
  private final StructType partitions;
  private final PageFilter filter;
  private final Nanoseconds nanoseconds;
  private final FileTimes.Defaults calendars;
  private final boolean returnsBatches;
  private final SharedConfiguration configuration;
  private final int batchRows;
  private final boolean offHeap;
  private final boolean caseSensitive;

  /** The zone to which the session moves the INT96 times of writers other than parquet-java. */
  private final @Nullable ZoneId int96Zone;

  /** {@code hadoop} must already hold the settings that Spark's reader adds to it. */
  ConvertingReader(
      Function1<PartitionedFile, Iterator<InternalRow>> delegate,
      SparkSession spark,
      StructType required,
      StructType partitions,
      List<Filter> filters,
      Nanoseconds nanoseconds,
      scala.collection.immutable.Map<String, String> options,
      Configuration hadoop) {
    this.delegate = delegate;
    this.required = required;
    this.partitions = partitions;
    this.nanoseconds = nanoseconds;
    SQLConf settings = spark.sessionState().conf();
    filter = PageFilter.of(filters, settings, hadoop);
    calendars = FileTimes.Defaults.of(settings, options);
    returnsBatches = options.get(FileFormat.OPTION_RETURNING_BATCH()).contains("true");
    configuration = new SharedConfiguration(spark, hadoop);
    batchRows = settings.parquetVectorizedReaderBatchSize();
    offHeap = settings.offHeapColumnVectorEnabled();
    caseSensitive = settings.caseSensitiveAnalysis();
    int96Zone =
        settings.isParquetINT96TimestampConversion()
            ? DateTimeUtils.getZoneId(settings.sessionLocalTimeZone())
            : null;
  }

  // A columnar scan returns batches through Spark's iterator of rows, hence the cast.
  @SuppressWarnings("unchecked")
  @Override
  public Iterator<InternalRow> apply(PartitionedFile file) {
    Configuration hadoop = configuration.value();
    Optional<PlainFooter> footer;
    try {
      footer =
          PlainFooter.read(file.toPath(), file.fileSize(), hadoop, calendars.plainInt96(), false);
    } catch (IOException | RuntimeException failure) {
      if (!ParquetDamage.isDamage(failure)) {
        // The file system may recover, and Spark's reader would then misread a duration.
        throw Scala.throwUnchecked(failure);
      }
      // Spark's reader will hit the same error, and will report or skip it as configured.
      return delegate.apply(file);
    }
    Set<String> wanted = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Arrays.stream(required.fieldNames())
        .forEach(name -> wanted.add(nanoseconds.timeOf(name).orElse(name)));
    footer.ifPresent(found -> requireCodecs(found, wanted, file, hadoop));
    footer.ifPresent(found -> found.compareNumbers(required));
    if (footer.isEmpty() || !footer.get().needsConversion(wanted::contains)) {
      return delegate.apply(file);
    }
    try {
      return (Iterator<InternalRow>)
          (Iterator<?>) read(file, footer.get(), new Configuration(hadoop));
    } catch (IOException failure) {
      throw Scala.throwUnchecked(failure);
    }
  }

  /** Spark ships neither of these codecs, but a cluster may add them. */
  private static void requireCodecs(
      PlainFooter footer, Set<String> wanted, PartitionedFile file, Configuration hadoop) {
    footer
        .chunks(wanted::contains)
        .filter(
            chunk ->
                chunk.getCodec() == CompressionCodec.BROTLI
                    || chunk.getCodec() == CompressionCodec.LZO)
        .filter(
            chunk ->
                hadoop.getClassByNameOrNull(
                        CompressionCodecName.fromParquet(chunk.getCodec())
                            .getHadoopCompressionCodecClassName())
                    == null)
        .findFirst()
        .ifPresent(
            chunk -> {
              throw new RefusedColumnException(
                  display(file),
                  chunk.getPath_in_schema().get(0),
                  "is compressed with %s, for which Spark has no codec; write it with zstd, snappy or gzip"
                      .formatted(chunk.getCodec()));
            });
  }

  private static String display(PartitionedFile file) {
    return CurrentFile.display(file.toPath().toUri());
  }

  private Iterator<Object> read(PartitionedFile file, PlainFooter footer, Configuration hadoop)
      throws IOException {
    ParquetMetadata metadata =
        footer.metadata(ParquetMetadataConverter.range(file.start(), file.start() + file.length()));
    MessageType schema = metadata.getFileMetaData().getSchema();
    Map<String, String> notes = metadata.getFileMetaData().getKeyValueMetaData();
    FileTimes times = calendars.forFile(notes);
    RebaseSpec int96 = calendars.int96(notes);
    StoredColumn stored =
        new StoredColumn(
            new ParquetToSparkSchemaConverter(hadoop).convertParquetColumn(schema, Option.empty()),
            footer);
    ConvertedBatches.Plan plan =
        ConvertedBatches.Plan.of(
            required,
            stored,
            caseSensitive,
            new LeafConversions(display(file), nanoseconds, rebasing(int96)));
    hadoop.set(ParquetReadSupport.SPARK_ROW_REQUESTED_SCHEMA(), plan.read().json());
    StoredFilters.of(filter, footer, schema, times)
        .ifPresent(predicate -> ParquetInputFormat.setFilterPredicate(hadoop, predicate));
    VectorizedParquetRecordReader reader =
        new VectorizedParquetRecordReader(
            String.valueOf(metadata.getFileMetaData().getCreatedBy()).startsWith("parquet-mr")
                ? null
                : int96Zone,
            times.datetime().mode().toString(),
            times.datetime().timeZone(),
            int96.mode().toString(),
            int96.timeZone(),
            offHeap,
            batchRows);
    ConvertedBatches batches = new ConvertedBatches(reader, plan, offHeap);
    boolean inUse = false;
    try {
      PlainRecordReader.initialize(reader, file, metadata, hadoop);
      reader.initBatch(partitions, file.partitionValues());
      reader.enableReturningBatches();
      inUse = true;
    } finally {
      if (!inUse) {
        batches.close();
      }
    }
    return returnsBatches
        ? batches
        : batches.asRows(new StructType(ArrayUtils.addAll(required.fields(), partitions.fields())));
  }

  private static LongUnaryOperator rebasing(RebaseSpec calendar) {
    Function1<Object, Object> rebase =
        DataSourceUtils.createTimestampRebaseFuncInRead(calendar, "Parquet INT96");
    long firstModern = RebaseDateTime.lastSwitchJulianTs();
    return micros -> micros < firstModern ? (Long) rebase.apply(micros) : micros;
  }
}
