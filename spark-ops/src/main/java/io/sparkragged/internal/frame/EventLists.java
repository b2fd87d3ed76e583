package io.sparkragged.internal.frame;

import static org.apache.spark.sql.functions.col;

import io.sparkragged.kernels.internal.aggregate.EventRange;
import io.sparkragged.udf.internal.function.Orderings;
import io.sparkragged.udf.internal.install.Installer;
import io.sparkragged.udf.internal.plan.EventJoin;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Checks the columns of a history or a future, and builds its plan. */
public record EventLists(
    Dataset<Row> events,
    List<TypedColumn> key,
    List<TypedColumn> order,
    boolean matchesNullKeys,
    Checks checks) {

  /** Returns the rows with a list of each collected column, named by the prefix and that column. */
  public Dataset<Row> addTo(
      Dataset<Row> rows,
      String at,
      List<TypedColumn> collected,
      String prefix,
      EventRange.Direction direction,
      int maxLength,
      @Nullable TimeSpan within) {
    if (rows.isStreaming() || events.isStreaming()) {
      throw checks.refusal("it takes no stream; call it on each batch, in foreachBatch");
    }
    Stream.of(key, order).flatMap(List::stream).forEach(this::requirePlainOrder);
    List<String> names = listNames(rows, collected, prefix);

    List<Column> ofEvents = new ArrayList<>();
    List<Column> ofRows = new ArrayList<>();
    for (TypedColumn part : key) {
      TypedColumn ofRow = column(rows, part.name());
      DataType type = commonType(part, ofRow, rows);
      ofEvents.add(CommonTypes.convertKey(part, ofRow.type(), type, checks));
      ofRows.add(CommonTypes.convertKey(ofRow, part.type(), type, checks));
    }
    TypedColumn rowTime = column(rows, at);
    TypedColumn time =
        new TypedColumn(order.get(0).name(), commonType(order.get(0), rowTime, rows));
    Column eventTime = CommonTypes.convertTime(order.get(0), time.type(), checks);
    Column atTime = CommonTypes.convertTime(rowTime, time.type(), checks);
    BigDecimal distance = within == null ? null : within.inUnitsOf(time, checks);
    Optional<Column> eventNanos = ExactTimes.remainder(events, time.name());
    Optional<Column> atNanos = ExactTimes.remainder(rows, rowTime.name());
    if ((eventNanos.isPresent() || atNanos.isPresent())
        && CommonTypes.isDateOrTimestamp(time.type())) {
      eventTime = ExactTimes.sinceEpoch(eventTime, time.type(), eventNanos);
      atTime = ExactTimes.sinceEpoch(atTime, time.type(), atNanos);
      distance = distance == null ? null : distance.scaleByPowerOfTen(3);
    }
    ofEvents.add(eventTime);
    ofRows.add(atTime);
    Stream.concat(order.stream().skip(1), collected.stream())
        .forEach(column -> ofEvents.add(column.column()));

    EventJoin.Matching matching =
        new EventJoin.Matching(
            new EventRange(direction, maxLength, distance), key.size(), matchesNullKeys);
    return Installer.joinEvents(
        ExactTimes.dropFrom(
            rows.select(
                Stream.concat(Stream.of(col("*")), renamed(ofRows)).toArray(Column[]::new))),
        events.select(renamed(ofEvents).toArray(Column[]::new)),
        matching,
        names);
  }

  private List<String> listNames(Dataset<Row> rows, List<TypedColumn> collected, String prefix) {
    List<String> names = new ArrayList<>();
    for (TypedColumn column : collected) {
      String name = prefix + column.name();
      if (TypedColumn.find(rows, name).isPresent()) {
        throw checks.refusal(
            "the rows already have a column '%s'; give another prefix".formatted(name));
      } else if (names.contains(name)) {
        throw checks.refusal("the column '%s' is to be collected twice".formatted(column.name()));
      }
      requireOrderable(column);
      names.add(name);
    }
    return names;
  }

  private DataType commonType(TypedColumn ofEvent, TypedColumn ofRow, Dataset<Row> rows) {
    return CommonTypes.of(ofEvent.type(), ofRow.type(), rows)
        .orElseThrow(
            () ->
                checks.refusal(
                    "the events' '%s' has the type %s, but the rows' '%s' has the type %s; give both one type"
                        .formatted(
                            ofEvent.name(),
                            ofEvent.type().catalogString(),
                            ofRow.name(),
                            ofRow.type().catalogString())));
  }

  private TypedColumn column(Dataset<Row> rows, String name) {
    return TypedColumn.find(rows, name)
        .orElseThrow(
            () ->
                checks.refusal(
                    "the rows have no column '%s'; their columns are %s"
                        .formatted(name, String.join(", ", ExactTimes.dropFrom(rows).columns()))));
  }

  private void requirePlainOrder(TypedColumn column) {
    requireOrderable(column);
    if (Orderings.isCollated(column.type())) {
      throw checks.refusal(
          "the column '%s' has a collation; add COLLATE UTF8_BINARY".formatted(column.name()));
    }
  }

  private void requireOrderable(TypedColumn column) {
    if (!Orderings.isOrderable(column.type())) {
      throw checks.refusal(
          "the column '%s' has the type %s, which Spark cannot order"
              .formatted(column.name(), column.type().catalogString()));
    }
  }

  /** Each gets a name that it cannot have had, or the optimizer would merge it with its source. */
  private static Stream<Column> renamed(List<Column> columns) {
    return IntStream.range(0, columns.size()).mapToObj(i -> columns.get(i).as("ragged part " + i));
  }
}
