package io.sparkragged.internal.job;

import static io.sparkragged.internal.job.BlankColumns.typedLike;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.monotonically_increasing_id;

import io.sparkragged.EventWindow;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import io.sparkragged.internal.frame.TypedColumn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Gives each of some rows its key's events from before its time, or from that time on. */
@Command(
    name = "history",
    description = "Gives each row lists of its key's last events before the row's time.",
    footer = {
      "  Give each impression the user's last 50 items from the 30 days before it:",
      "    spark-ragged history --input events --rows impressions --output out \\",
      "      --key user --order-by time --at shown_at --collect item \\",
      "      --max-length 50 --within '30 days'",
      "",
      "Exit status: 0 done, 1 bad data or a failed run, 2 a wrong call."
    })
final class History implements Job {
  @Mixin final Input input = new Input();
  @Mixin final RowsInput rowsInput = new RowsInput();
  @Mixin final EventOptions log = new EventOptions();

  @Option(
      names = "--at",
      required = true,
      paramLabel = "C",
      order = 16,
      description = "The rows' time, which is compared with the first column of --order-by.")
  String at = "";

  @Option(
      names = "--max-length",
      required = true,
      paramLabel = "N",
      order = 18,
      description = "The most events that a row gets.")
  int maxLength;

  @Option(
      names = "--within",
      paramLabel = "D",
      order = 18,
      converter = Within.Parser.class,
      description = "Only events this near to the row's time: a number, or a duration such as 7d.")
  @Nullable Within within;

  @Option(names = "--inclusive", order = 18, description = "Add the events at the row's own time.")
  boolean inclusive;

  @Option(
      names = "--future",
      order = 18,
      description = "Make labels: take the first events from the row's time on.")
  boolean future;

  @Option(
      names = "--prefix",
      paramLabel = "TEXT",
      order = 18,
      description = "The start of each list's name. Default: history_, or future_.")
  @Nullable String prefix;

  @Mixin final NewColumns newColumns = new NewColumns();
  @Mixin final KeptColumns kept = new KeptColumns();
  @Mixin final Output output = new Output();

  @Override
  public List<Input> inputs() {
    return List.of(rowsInput.beside(input), input);
  }

  @Override
  public String run(JobContext context) throws IOException {
    EventOptions.checkMaxLength(maxLength);
    Input source = rowsInput.beside(input);
    input.addsNanoseconds = true;
    source.addsNanoseconds = true;
    Destination destination = output.prepare(context, List.of(source, input));
    boolean marked = output.badRows.isGiven();
    Dataset<Row> rows = read(context, source, marked);
    Dataset<Row> events = input.read(context, marked);
    String summary =
        marked
            ? output.badRows.run(folder -> runMarked(context, events, rows, folder, destination))
            : destination.receive(
                kept.of(
                    newColumns.addTo(sortedFor(destination, withEvents(context, events, rows)))));
    log.reportNullKeys(context, "event");
    return summary;
  }

  /** The two inputs have different columns, so the bad ones of each get a folder of their own. */
  private BadRows.Account runMarked(
      JobContext context,
      Dataset<Row> markedEvents,
      Dataset<Row> markedRows,
      Path folder,
      Destination destination)
      throws IOException {
    BadRowSplitter events = new BadRowSplitter(markedEvents, new Path(folder, "source=events"));
    BadRowSplitter rows = new BadRowSplitter(markedRows, new Path(folder, "source=rows"));
    // A row's file and its place in it are known only before the shuffle.
    String place = FaultColumns.named("place");
    Dataset<Row> located =
        rows.input()
            .withColumn(FaultColumns.FILE, FaultColumns.file(markedRows))
            .withColumn(place, monotonically_increasing_id());
    Dataset<Row> good =
        newColumns.addToGoodRows(
            withEvents(context, events.keepParsed(), located),
            col(place),
            kept::of,
            marked -> sortedFor(destination, rows.keepGood(marked)));
    String written =
        destination.receive(
            kept.of(good),
            () -> {
              rows.finish();
              events.finish();
            });
    events.setNullKeyCount(log.nullKeyCount());
    return new BadRows.Account(
        written, "--rows: %s; --input: %s".formatted(rows.summary(), events.summary()));
  }

  private Dataset<Row> read(JobContext context, Input rows, boolean marked) throws IOException {
    return RowsInput.namingOptions(
        () -> {
          Dataset<Row> read = rows.read(context, marked);
          EventOptions.requireTyped(timeOf(read), rows);
          return read;
        });
  }

  private String timeOf(Dataset<Row> rows) {
    return ColumnNames.require("--at", at, FaultColumns.dropFrom(rows).schema());
  }

  private Dataset<Row> withEvents(
      JobContext context, Dataset<Row> readEvents, Dataset<Row> readRows) throws IOException {
    String time = timeOf(readRows);
    String eventTime = ColumnNames.names("--order-by", log.order, readEvents.schema()).get(0);
    Dataset<Row> events = typedLike(readEvents, eventTime, readRows, time);
    Dataset<Row> typedRows = typedLike(readRows, time, events, eventTime);
    for (String key : log.keyNames(readEvents.schema())) {
      events = typedLike(events, key, typedRows, key);
      typedRows = typedLike(typedRows, key, events, key);
    }
    Dataset<Row> rows = typedRows;
    return log.apply(
        context,
        input,
        events,
        Optional.empty(),
        "--key, --order-by, --at, --collect or --within",
        (all, lists) ->
            future
                ? all.future(rows, time, lists, window())
                : all.history(rows, time, lists, window()));
  }

  private EventWindow window() {
    EventWindow window = EventWindow.of(maxLength);
    window = within == null ? window : within.limit(window);
    window = inclusive ? window.inclusive() : window;
    return prefix == null ? window : window.prefix(prefix);
  }

  private Dataset<Row> sortedFor(Destination destination, Dataset<Row> rows) {
    if (!(destination instanceof Preview)) {
      return rows;
    }
    List<Column> order = new ArrayList<>(List.of(log.keyColumns(rows.schema())));
    order.add(col(TypedColumn.quote(timeOf(rows))));
    return rows.orderBy(order.toArray(Column[]::new));
  }
}
