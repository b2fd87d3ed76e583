package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.monotonically_increasing_id;
import static org.apache.spark.sql.functions.struct;

import io.sparkragged.EventLog;
import io.sparkragged.formats.internal.SplitRank;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** Turns a log of events into one row of ordered lists for each key. */
@Command(
    name = "sequences",
    description = "Collects each key's events into lists, in order.",
    footer = {
      "  Write each user's last 50 items, padded, with a mask:",
      "    spark-ragged sequences --input events.csv --output out \\",
      "      --key user --order-by time --collect item --max-length 50 \\",
      "      --with 'mask=sequence_mask(size(item), 50)' \\",
      "      --with 'item=pad_sequence(item, 50, 0)'",
      "",
      "Exit status: 0 done, 1 bad data or a failed run, 2 a wrong call."
    })
final class Sequences implements Job {
  @Mixin final Input input = new Input();

  @Option(
      names = "--key",
      required = true,
      paramLabel = "K,K",
      order = 15,
      description = "The columns that tell whose event a row is.")
  List<String> keys = new ArrayList<>();

  @Option(
      names = "--order-by",
      required = true,
      paramLabel = "T,T",
      order = 16,
      description = "The columns that order the events.")
  List<String> order = new ArrayList<>();

  @Option(
      names = "--collect",
      required = true,
      paramLabel = "A,B",
      order = 17,
      description = "The columns that become lists.")
  List<String> collected = new ArrayList<>();

  @Option(
      names = "--max-length",
      paramLabel = "N",
      order = 18,
      description = "Keep only the last N events of each key.")
  @Nullable Integer maxLength;

  @Option(
      names = "--keep-null-keys",
      order = 19,
      description = "Treat NULL as a key. Default: such rows are left out and counted.")
  boolean keepNullKeys;

  @Option(
      names = "--ties",
      paramLabel = "input|value",
      order = 19,
      converter = TiesParser.class,
      description =
          "Events that tie keep the order of their files' names and rows (the default), or go by the collected values.")
  Ties ties = Ties.INPUT;

  @Mixin final NewColumns newColumns = new NewColumns();
  @Mixin final Output output = new Output();

  @Override
  public Input input() {
    return input;
  }

  @Override
  public String run(JobContext context) throws IOException {
    if (maxLength != null && maxLength < 0) {
      throw new WrongCallException("--max-length is " + maxLength + " but must be at least 0");
    }
    Destination destination = output.prepare(context, input);
    NullKeys nullKeys = new NullKeys(context.spark());
    String summary;
    if (output.badRows.isGiven()) {
      summary =
          output.badRows.run(
              context,
              input,
              splitter -> runWithoutBadRows(context, splitter, nullKeys, destination));
    } else {
      Dataset<Row> sequences = sequences(context, input.read(context, false), nullKeys);
      summary = destination.receive(newColumns.addTo(sortedFor(destination, sequences)));
    }
    if (nullKeys.count() > 0) {
      context
          .err()
          .printf(
              "Left out %s row%s with a NULL key; --keep-null-keys keeps such rows.%n",
              nullKeys.count(), nullKeys.count() == 1 ? "" : "s");
    }
    return summary;
  }

  /** A key's lists are good or bad as a whole, and so are its events. */
  private String runWithoutBadRows(
      JobContext context, BadRowSplitter splitter, NullKeys nullKeys, Destination destination)
      throws IOException {
    Dataset<Row> sequences = sequences(context, splitter.keepParsed(), nullKeys);
    List<String> key = ColumnNames.names("--key", keys, sequences.schema());
    Dataset<Row> rows =
        newColumns.definitions.isEmpty()
            ? newColumns.addTo(sortedFor(destination, sequences))
            : newColumns.addToGoodRows(
                FaultColumns.withFault(sequences),
                struct(ColumnNames.columns("--key", keys, sequences.schema())),
                all -> {},
                marked -> sortedFor(destination, splitter.keepGoodKeys(marked, key)));
    String summary = destination.receive(rows, splitter::finish);
    splitter.setNullKeyCount(nullKeys.count());
    return summary;
  }

  private Dataset<Row> sequences(JobContext context, Dataset<Row> events, NullKeys nullKeys)
      throws IOException {
    List<String> orderBy = ColumnNames.names("--order-by", order, events.schema());
    Dataset<Row> kept =
        keepNullKeys
            ? events
            : nullKeys.leaveOut(events, ColumnNames.columns("--key", keys, events.schema()));
    Dataset<Row> sequences = collectWithTies(context, kept, orderBy);
    for (String column : orderBy) {
      if (events.schema().apply(column).dataType() instanceof StringType) {
        checkTextOrder(column, context);
      }
    }
    return sequences;
  }

  private Dataset<Row> collectWithTies(
      JobContext context, Dataset<Row> events, List<String> orderBy) throws IOException {
    if (ties == Ties.VALUE) {
      return collect(events, orderBy);
    }
    Optional<InputFiles> files = input.files(context);
    if (files.isEmpty()) {
      context
          .err()
          .printf(
              "The source '%s' has no stable order of rows, so ties go by the collected values, as with --ties value.%n",
              input.formatName);
      return collect(events, orderBy);
    }
    String split = FaultColumns.named("split");
    String row = FaultColumns.named("row");
    // One task reads a split from start to end, so its ids ascend however the files are cut.
    return collect(
        events
            .withColumn(split, SplitRank.among(context.spark(), files.get().paths()))
            .withColumn(row, monotonically_increasing_id()),
        Stream.concat(orderBy.stream(), Stream.of(split, row)).toList());
  }

  private Dataset<Row> collect(Dataset<Row> events, List<String> orderBy) {
    StructType columns = FaultColumns.dropFrom(events).schema();
    List<String> key = ColumnNames.names("--key", keys, columns);
    List<String> lists = ColumnNames.names("--collect", collected, columns);
    try {
      // Any NULL keys that are left are wanted.
      EventLog log = EventLog.of(events, key, orderBy).keepingNullKeys();
      return maxLength == null ? log.sequences(lists) : log.sequences(lists, maxLength);
    } catch (Exception failure) {
      // Only analysis has run, so the columns are at fault and not the data.
      throw new WrongCallException("--key, --order-by or --collect", failure);
    }
  }

  private Dataset<Row> sortedFor(Destination destination, Dataset<Row> sequences) {
    return destination instanceof Preview
        ? sequences.orderBy(ColumnNames.columns("--key", keys, sequences.schema()))
        : sequences;
  }

  private void checkTextOrder(String column, JobContext context) {
    String obstacle = input.untyped.get(column);
    if (obstacle != null) {
      throw new JobFailedException(
          ("The column '%s' looks like numbers or dates, but holds %s and would be ordered as text;"
                  + " give --read-option nullValue=TEXT or timestampFormat=PATTERN, convert it with"
                  + " transform, or declare it a string with --schema")
              .formatted(column, obstacle));
    }
    context
        .err()
        .printf(
            "'%s' is text, and is ordered as text. If it holds times or numbers, give --read-option timestampFormat=PATTERN or --schema.%n",
            column);
  }

  enum Ties {
    INPUT,
    VALUE
  }

  static final class TiesParser implements ITypeConverter<Ties> {
    @Override
    public Ties convert(String text) {
      return Arrays.stream(Ties.values())
          .filter(ties -> ties.name().equalsIgnoreCase(text.strip()))
          .findFirst()
          .orElseThrow(
              () -> new TypeConversionException("it takes input or value, not '" + text + "'"));
    }
  }
}
