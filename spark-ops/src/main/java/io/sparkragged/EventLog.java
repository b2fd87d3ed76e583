package io.sparkragged;

import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.struct;

import io.sparkragged.internal.frame.Checks;
import io.sparkragged.internal.frame.EventLists;
import io.sparkragged.internal.frame.TypedColumn;
import io.sparkragged.kernels.internal.aggregate.EventRange.Direction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Events, with the columns that tell whose they are and that put them in order.
 *
 * <pre>{@code
 * EventLog log = EventLog.of(events, "user", "time");
 * log.sequences(List.of("item", "price"), 50);
 * log.history(impressions, "shown_at", List.of("item", "price"), 50);
 * }</pre>
 *
 * <p>Instances are immutable. Wrong arguments throw {@link IllegalArgumentException}.
 */
public final class EventLog {
  private static final Checks CHECKS = new Checks("EventLog");

  private final Dataset<Row> events;
  private final List<TypedColumn> key;
  private final List<TypedColumn> order;
  private final boolean keepsNullKeys;

  private EventLog(
      Dataset<Row> events, List<TypedColumn> key, List<TypedColumn> order, boolean keepsNullKeys) {
    this.events = events;
    this.key = key;
    this.order = order;
    this.keepsNullKeys = keepsNullKeys;
  }

  /** Takes the names of one key column and one order column. */
  public static EventLog of(Dataset<Row> events, String key, String orderBy) {
    return of(events, List.of(key), List.of(orderBy));
  }

  /** Events are in ascending order of {@code orderBy}, with NULL first. */
  public static EventLog of(Dataset<Row> events, List<String> key, List<String> orderBy) {
    Ragged.register(events.sparkSession());
    return new EventLog(
        events, columns(events, "the key", key), columns(events, "the order", orderBy), false);
  }

  /**
   * Treats NULL as a key like any other. By default, an event with a NULL in its key is left out.
   */
  public EventLog keepingNullKeys() {
    return new EventLog(events, key, order, true);
  }

  /**
   * Returns one row for each key: the key's columns, and a list for each collected column, under
   * its name. The lists line up. Events that tie go by the collected values.
   */
  public Dataset<Row> sequences(List<String> collect) {
    return sequences(collect, List.of());
  }

  /** Keeps only each key's last {@code maxLength} events. */
  public Dataset<Row> sequences(List<String> collect, int maxLength) {
    return sequences(collect, List.of(lit(EventWindow.of(maxLength).maxLength)));
  }

  private Dataset<Row> sequences(List<String> collect, List<Column> options) {
    List<TypedColumn> collected = columns(events, "what to collect", collect);
    Set<String> names = new LinkedHashSet<>();
    for (TypedColumn column : Stream.concat(key.stream(), collected.stream()).toList()) {
      if (!names.add(column.name())) {
        throw CHECKS.refusal(
            "the key and the collected columns name '%s' twice, but the result can hold it only once"
                .formatted(column.name()));
      }
    }
    // Collected together, the columns stay aligned whatever ties and NULLs they hold.
    List<Column> arguments = new ArrayList<>(List.of(together(collected), together(order)));
    arguments.addAll(options);
    Column sequence = call_function("collect_sequence", arguments.toArray(Column[]::new));
    Column[] lists = new Column[collected.size()];
    // Spark marks a column that it has had to name, and allows no view of a table with that mark.
    Arrays.setAll(
        lists, i -> (lists.length == 1 ? sequence : sequence.getField(numbered(i))).as("list"));
    return keyedEvents()
        .groupBy(renumbered(key))
        .agg(lists[0], Arrays.copyOfRange(lists, 1, lists.length))
        .toDF(names.toArray(String[]::new));
  }

  /**
   * Returns each row once, with its columns, and for each collected column a list {@code
   * history_NAME}: the last {@code maxLength} events of its key whose time is before the row's,
   * oldest first. The time of an event is the first column of the order.
   *
   * @param rows have the key's columns under the same names
   * @param at the column with each row's time
   */
  public Dataset<Row> history(Dataset<Row> rows, String at, List<String> collect, int maxLength) {
    return history(rows, at, collect, EventWindow.of(maxLength));
  }

  /** Takes the window's further options. */
  public Dataset<Row> history(
      Dataset<Row> rows, String at, List<String> collect, EventWindow window) {
    return lists(
        rows, at, collect, window, window.inclusive ? Direction.AT_OR_BEFORE : Direction.BEFORE);
  }

  /**
   * Makes labels: as {@link #history}, but {@code future_NAME} has the first {@code maxLength}
   * events from the row's time on.
   */
  public Dataset<Row> future(Dataset<Row> rows, String at, List<String> collect, int maxLength) {
    return future(rows, at, collect, EventWindow.of(maxLength));
  }

  /** Takes the window's further options. */
  public Dataset<Row> future(
      Dataset<Row> rows, String at, List<String> collect, EventWindow window) {
    return lists(rows, at, collect, window, Direction.AT_OR_AFTER);
  }

  private Dataset<Row> lists(
      Dataset<Row> rows, String at, List<String> collect, EventWindow window, Direction direction) {

    return new EventLists(events, key, order, keepsNullKeys, new Checks(direction.operation()))
        .addTo(
            rows,
            at,
            columns(events, "what to collect", collect),
            Objects.requireNonNullElse(window.prefix, direction.operation() + "_"),
            direction,
            window.maxLength,
            window.within);
  }

  private Dataset<Row> keyedEvents() {
    return keepsNullKeys
        ? events
        : events.where(
            key.stream().map(part -> part.column().isNotNull()).reduce(Column::and).orElseThrow());
  }

  private static List<TypedColumn> columns(Dataset<Row> rows, String role, List<String> names) {
    if (names.isEmpty()) {
      throw CHECKS.refusal(role + " needs at least one column");
    }
    return names.stream().map(name -> CHECKS.column(rows, name)).toList();
  }

  private static Column together(List<TypedColumn> columns) {
    return columns.size() == 1 ? columns.get(0).column() : struct(renumbered(columns));
  }

  private static Column[] renumbered(List<TypedColumn> columns) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> columns.get(i).column().as(numbered(i)))
        .toArray(Column[]::new);
  }

  private static String numbered(int position) {
    return "_" + position;
  }
}
