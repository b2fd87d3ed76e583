package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.when;

import io.sparkragged.formats.internal.badrows.FaultColumns;
import io.sparkragged.formats.internal.badrows.SideOutput;
import io.sparkragged.formats.internal.text.TextSource;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Sets one run's bad rows aside while the job computes its result from the others. */
final class BadRowSplitter {
  private final Dataset<Row> input;
  private final Path folder;
  private final StructType columns;
  private @Nullable SideOutput badRows;
  private @Nullable BadKeys badKeys;
  private SideOutput.@Nullable Counts counts;
  private long nullKeys;
  private @Nullable Dataset<Row> earlierEvents;
  private long earlierTaken;

  /** The keys whose lists failed, and the schema of their files. */
  private record BadKeys(SideOutput output, StructType schema, List<String> names) {}

  /** The input has {@link FaultColumns} if its records can fail to parse. */
  BadRowSplitter(Dataset<Row> input, Path folder) {
    this.input = input;
    this.folder = folder;
    columns = FaultColumns.dropFrom(input).schema();
  }

  /** The input, with the faults of parsing. */
  Dataset<Row> input() {
    return FaultColumns.withFault(input);
  }

  /** Returns the rows that could be parsed. A run calls either this or {@link #keepGood}, once. */
  Dataset<Row> keepParsed() {
    return FaultColumns.has(input, FaultColumns.FAULT) ? keepGood(input) : input;
  }

  /** Takes the input's rows with all their faults, and returns those that have none. */
  Dataset<Row> keepGood(Dataset<Row> marked) {
    badRows = setAside(marked);
    return FaultColumns.dropFrom(badRows.rest());
  }

  /** Takes one row for each key. The events of a key that has a fault become bad rows. */
  Dataset<Row> keepGoodKeys(Dataset<Row> marked, List<String> keys) {
    Column fault = col(FaultColumns.FAULT);
    Column found =
        when(fault.isNotNull(), struct(key(marked, keys).as(FaultColumns.IDENTITY), fault));
    StructType schema = (StructType) marked.select(found).schema().fields()[0].dataType();
    badKeys = new BadKeys(new SideOutput(marked, found, keysFolder()), schema, keys);
    return FaultColumns.dropFrom(badKeys.output().rest());
  }

  /** Takes events that are not in the input, but are set aside with their key's others. */
  void setEarlierEvents(Dataset<Row> events) {
    earlierEvents = events;
  }

  void setNullKeyCount(long rowsWithNullKey) {
    nullKeys = rowsWithNullKey;
  }

  /** Completes the folder, unless that has been done. */
  void finish() throws IOException {
    if (counts != null) {
      return;
    }
    long eventsOfBadKeys = badKeys == null ? 0 : setAsideEvents(badKeys);
    SideOutput.Counts rows = (badRows == null ? setAside(input().limit(0)) : badRows).commit();
    counts =
        new SideOutput.Counts(
            badRows == null ? input.count() : rows.all(), rows.taken() + eventsOfBadKeys);
  }

  String summary() {
    SideOutput.Counts rows = Objects.requireNonNull(counts);
    return String.format(
        Locale.ROOT,
        "read %s: %,d good, %s%,d bad%s",
        Destination.rowCount(rows.all()),
        rows.all() - rows.taken() - nullKeys,
        nullKeys == 0 ? "" : String.format(Locale.ROOT, "%,d with a NULL key, ", nullKeys),
        rows.taken(),
        earlierTaken == 0
            ? ""
            : String.format(Locale.ROOT, ", and %,d of --previous", earlierTaken));
  }

  private long setAsideEvents(BadKeys keys) throws IOException {
    SparkSession spark = input.sparkSession();
    long events = 0;
    if (keys.output().commit().taken() > 0) {
      Dataset<Row> faults =
          spark
              .read()
              .schema(keys.schema())
              .parquet(TextSource.escapeGlob(keysFolder().toString()));
      events = setAsideEvents(input().where(col(FaultColumns.FAULT).isNull()), keys, faults);
      if (earlierEvents != null) {
        Dataset<Row> likeInput =
            spark.createDataFrame(List.<Row>of(), columns).unionByName(earlierEvents, true);
        earlierTaken = setAsideEvents(FaultColumns.withFault(likeInput), keys, faults);
      }
    }
    folder.getFileSystem(spark.sessionState().newHadoopConf()).delete(keysFolder(), true);
    return events;
  }

  private long setAsideEvents(Dataset<Row> events, BadKeys keys, Dataset<Row> faults)
      throws IOException {
    Dataset<Row> keyed = events.withColumn(FaultColumns.IDENTITY, key(events, keys.names()));
    return setAside(FaultColumns.joinFaults(keyed, faults)).commit().taken();
  }

  private SideOutput setAside(Dataset<Row> marked) {
    return new SideOutput(marked, BadRowColumns.of(marked, columns), folder);
  }

  private Column key(Dataset<Row> rows, List<String> keys) {
    return struct(
        IntStream.range(0, keys.size())
            .mapToObj(i -> BadRowColumns.storable(rows, columns.apply(keys.get(i))).as("_" + i))
            .toArray(Column[]::new));
  }

  private Path keysFolder() {
    return new Path(folder, "keys");
  }
}
