package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.struct;

import io.sparkragged.EventLog;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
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

  @Mixin final NewColumns newColumns = new NewColumns();
  @Mixin final KeptColumns kept = new KeptColumns();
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
    String summary;
    if (output.badRows.isGiven()) {
      summary =
          output.badRows.run(
              context, input, splitter -> runWithoutBadRows(context, splitter, destination));
    } else {
      Dataset<Row> sequences = sequences(context, input.read(context, false));
      summary = destination.receive(kept.of(newColumns.addTo(sortedFor(destination, sequences))));
    }
    log.reportNullKeys(context, "row");
    return summary;
  }

  /** A key's lists are good or bad as a whole, and so are its events. */
  private String runWithoutBadRows(
      JobContext context, BadRowSplitter splitter, Destination destination) throws IOException {
    Dataset<Row> sequences = sequences(context, splitter.keepParsed());
    List<String> key = log.keyNames(sequences.schema());
    Dataset<Row> rows =
        newColumns.definitions.isEmpty() && !newColumns.vocabularies.mayRefuse(sequences)
            ? newColumns.addTo(sortedFor(destination, sequences))
            : newColumns.addToGoodRows(
                FaultColumns.withFault(sequences),
                struct(log.keyColumns(sequences.schema())),
                kept::of,
                marked -> sortedFor(destination, splitter.keepGoodKeys(marked, key)));
    String summary = destination.receive(kept.of(rows), splitter::finish);
    splitter.setNullKeyCount(log.nullKeyCount());
    return summary;
  }

  private Dataset<Row> sequences(JobContext context, Dataset<Row> events) throws IOException {
    Integer limit = maxLength;
    return log.apply(
        context,
        input,
        events,
        "--key, --order-by or --collect",
        (counted, lists) -> {
          // Any NULL keys that are left are wanted, so a second filter would only cost time.
          EventLog all = counted.keepingNullKeys();
          return limit == null ? all.sequences(lists) : all.sequences(lists, limit);
        });
  }

  private Dataset<Row> sortedFor(Destination destination, Dataset<Row> sequences) {
    return destination instanceof Preview
        ? sequences.orderBy(log.keyColumns(sequences.schema()))
        : sequences;
  }
}
