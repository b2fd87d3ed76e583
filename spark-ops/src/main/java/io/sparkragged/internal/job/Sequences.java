package io.sparkragged.internal.job;

import io.sparkragged.formats.internal.badrows.FaultColumns;
import io.sparkragged.internal.frame.EventLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StringType;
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
    if (output.badRows.isGiven()) {
      return output.badRows.run(
          context, input, splitter -> runWithoutBadRows(context, splitter, destination));
    }
    EventLog log = eventLog(input.read(context, false));
    Dataset<Row> sequences = sequences(context, log, checkAndCountLeftOut(context, log));
    return destination.receive(newColumns.addTo(sortedFor(destination, sequences)));
  }

  /** A key's lists are good or bad as a whole, and so are its events. */
  private String runWithoutBadRows(
      JobContext context, BadRowSplitter splitter, Destination destination) throws IOException {
    EventLog log = eventLog(splitter.keepParsed());
    long leftOut = checkAndCountLeftOut(context, log);
    splitter.countApart(leftOut);
    Dataset<Row> sequences = sequences(context, log, leftOut);
    Dataset<Row> rows =
        newColumns.definitions.isEmpty()
            ? newColumns.addTo(sortedFor(destination, sequences))
            : newColumns.addToGoodRows(
                FaultColumns.withFault(sequences),
                log.key(),
                all -> {},
                marked -> sortedFor(destination, splitter.keepGoodKeys(marked, log.keys())));
    return destination.receive(rows, splitter::finish);
  }

  private Dataset<Row> sequences(JobContext context, EventLog all, long leftOut)
      throws IOException {
    EventLog log = leftOut > 0 ? all.withoutNullKeys() : all;
    if (ties == Ties.VALUE) {
      return collect(log);
    }
    Optional<InputFiles> files = input.files(context);
    if (files.isEmpty()) {
      context
          .err()
          .printf(
              "The source '%s' has no stable order of rows, so ties go by the collected values, as with --ties value.%n",
              input.formatName);
      return collect(log);
    }
    return collect(log.withTiesInOrderOf(files.get().paths()));
  }

  private long checkAndCountLeftOut(JobContext context, EventLog log) {
    // Built once before any pass over the data, so that a wrong call fails at once.
    collect(log);
    for (String column : log.order()) {
      if (log.events().schema().apply(column).dataType() instanceof StringType) {
        checkTextOrder(column, context);
      }
    }
    long leftOut = keepNullKeys ? 0 : log.countNullKeys();
    if (leftOut > 0) {
      context
          .err()
          .println(
              "Left out "
                  + leftOut
                  + (leftOut == 1 ? " row" : " rows")
                  + " with a NULL key; --keep-null-keys keeps such rows.");
    }
    return leftOut;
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

  private EventLog eventLog(Dataset<Row> events) {
    EventLog log =
        new EventLog(
            events,
            ColumnNames.names("--key", keys, events.schema()),
            ColumnNames.names("--order-by", order, events.schema()),
            ColumnNames.names("--collect", collected, events.schema()));
    Set<String> seen = new HashSet<>();
    for (String name : Stream.concat(log.keys().stream(), log.collected().stream()).toList()) {
      if (!seen.add(name)) {
        throw new WrongCallException(
            "--key and --collect name the column '"
                + name
                + "' twice, but the result can hold it only once");
      }
    }
    return log;
  }

  private Dataset<Row> collect(EventLog log) {
    try {
      return log.sequences(maxLength == null ? OptionalInt.empty() : OptionalInt.of(maxLength));
    } catch (Exception failure) {
      // Only analysis has run, so the columns' types are at fault and not the data.
      throw new WrongCallException("--key, --order-by or --collect", failure);
    }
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
