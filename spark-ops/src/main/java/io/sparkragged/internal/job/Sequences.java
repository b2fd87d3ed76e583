package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.struct;

import io.sparkragged.EventLog;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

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

  @Mixin final EventOptions log = new EventOptions();

  @Option(
      names = "--max-length",
      paramLabel = "N",
      order = 18,
      description = "Keep only the last N events of each key.")
  @Nullable Integer maxLength;

  @Mixin final Previous previous = new Previous();
  @Mixin final NewColumns newColumns = new NewColumns();
  @Mixin final KeptColumns kept = new KeptColumns();
  @Mixin final Output output = new Output();

  /** What this run makes of the columns of the key, the order and the lists. */
  private final Map<String, ListOrigin> origins = new LinkedHashMap<>();

  private Optional<EarlierEvents> earlier = Optional.empty();

  @Override
  public List<Input> inputs() {
    return previous.input().map(earlier -> List.of(earlier, input)).orElse(List.of(input));
  }

  @Override
  public String run(JobContext context) throws IOException {
    EventOptions.checkMaxLength(maxLength);
    input.addsNanoseconds = true;
    previous.dropIfEmpty(context);
    Destination destination = output.prepare(context, inputs());
    String summary;
    if (output.badRows.isGiven()) {
      summary =
          output.badRows.run(
              context, input, splitter -> runWithoutBadRows(context, splitter, destination));
    } else {
      Dataset<Row> sequences = sequences(context, input.read(context, false));
      summary = destination.receive(result(newColumns.addTo(sortedFor(destination, sequences))));
    }
    log.reportNullKeys(context, "row");
    return summary;
  }

  /** A key's lists are good or bad as a whole, and so are its events. */
  private String runWithoutBadRows(
      JobContext context, BadRowSplitter splitter, Destination destination) throws IOException {
    Dataset<Row> sequences = sequences(context, splitter.keepParsed());
    earlier.ifPresent(events -> splitter.setEarlierEvents(events.withFiles()));
    List<String> key = log.keyNames(sequences.schema());
    Dataset<Row> rows =
        newColumns.definitions.isEmpty() && !newColumns.vocabularies.mayRefuse(sequences)
            ? newColumns.addTo(sortedFor(destination, sequences))
            : newColumns.addToGoodRows(
                FaultColumns.withFault(sequences),
                struct(log.keyColumns(sequences.schema())),
                kept::of,
                marked -> sortedFor(destination, splitter.keepGoodKeys(marked, key)));
    String summary = destination.receive(result(rows), splitter::finish);
    splitter.setNullKeyCount(log.nullKeyCount());
    return summary;
  }

  private Dataset<Row> sequences(JobContext context, Dataset<Row> events) throws IOException {
    StructType columns = FaultColumns.dropFrom(events).schema();
    log.columnNames(columns).forEach(name -> origins.put(name, newColumns.originOf(name, columns)));
    if (previous.input().isPresent()) {
      earlier = Optional.of(readEarlier(context, previous.input().get(), events, columns));
    }
    Integer limit = maxLength;
    return log.apply(
        context,
        input,
        events,
        earlier,
        "--key, --order-by or --collect",
        (counted, collected) -> {
          List<String> lists = Stream.concat(collected.stream(), idColumns().stream()).toList();
          // Any NULL keys that are left are wanted, so a second filter would only cost time.
          EventLog all = counted.keepingNullKeys();
          return limit == null ? all.sequences(lists) : all.sequences(lists, limit);
        });
  }

  private EarlierEvents readEarlier(
      JobContext context, Input source, Dataset<Row> events, StructType columns)
      throws IOException {
    EarlierEvents found =
        new EarlierEvents(
            context, source, events, log.keyNames(columns), origins, Objects.equals(maxLength, 0));
    for (String name : found.encoded()) {
      if (ColumnNames.names("--order-by", log.order, columns).contains(name)) {
        throw new WrongCallException(
            "--previous: its '%s' holds ids, which cannot order the events".formatted(name));
      } else if (!newColumns.keepsIdsOf(name, columns)) {
        throw new WrongCallException(
            "--previous: its '%s' holds a vocabulary's ids; give that vocabulary with --vocabulary or --extend-vocabulary"
                .formatted(name));
      }
    }
    newColumns.definitions.addAll(0, found.merges());
    return found;
  }

  private List<String> idColumns() {
    return earlier.map(EarlierEvents::idColumns).orElse(List.of());
  }

  /** A result that has all it takes to be a later run's {@code --previous} says what it holds. */
  private Dataset<Row> result(Dataset<Row> rows) {
    Dataset<Row> result = kept.of(rows.drop(idColumns().toArray(String[]::new)));
    return List.of(result.columns()).containsAll(origins.keySet())
        ? ListOrigin.note(result, origins)
        : result;
  }

  private Dataset<Row> sortedFor(Destination destination, Dataset<Row> sequences) {
    return destination instanceof Preview
        ? sequences.orderBy(log.keyColumns(sequences.schema()))
        : sequences;
  }
}
