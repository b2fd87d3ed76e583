package io.sparkragged.internal.frame;

import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.monotonically_increasing_id;
import static org.apache.spark.sql.functions.struct;

import io.sparkragged.formats.internal.SplitRank;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/**
 * Events that are to become one row of lists for each key. The lists name columns of {@code
 * events}.
 */
public record EventLog(
    Dataset<Row> events, List<String> keys, List<String> order, List<String> collected) {
  private static final String SEQUENCE = "sequence";

  /** Counts the events in which any part of the key is NULL. */
  public long countNullKeys() {
    return events.where(hasNullKey()).count();
  }

  /** The whole key of an event or of a sequence, which equals its like even if a part is NULL. */
  public Column key() {
    return struct(renumbered(keys));
  }

  public EventLog withoutNullKeys() {
    return new EventLog(events.where(functions.not(hasNullKey())), keys, order, collected);
  }

  /**
   * Has events that tie keep the order of their files' paths and of their rows. They must come
   * straight from these files, with no shuffle or cache on the way.
   */
  public EventLog withTiesInOrderOf(Collection<Path> files) {
    String split = FaultColumns.named("split");
    String row = FaultColumns.named("row");
    // One task reads a split from start to end, so its ids ascend however the files are cut.
    Dataset<Row> placed =
        events
            .withColumn(split, SplitRank.among(events.sparkSession(), files))
            .withColumn(row, monotonically_increasing_id());
    return new EventLog(
        placed, keys, Stream.concat(order.stream(), Stream.of(split, row)).toList(), collected);
  }

  /** Returns the keys, and a list for each collected column under its name. */
  public Dataset<Row> sequences(OptionalInt maxLength) {
    // Collected together, the columns stay aligned whatever ties and NULLs they hold.
    List<Column> arguments = new ArrayList<>(List.of(together(collected), together(order)));
    maxLength.ifPresent(length -> arguments.add(lit(length)));
    List<Column> fields = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      fields.add(col(numbered(i)).as(keys.get(i)));
    }
    for (int i = 0; i < collected.size(); i++) {
      fields.add(
          (collected.size() == 1 ? col(SEQUENCE) : col(SEQUENCE).getField(numbered(i)))
              .as(collected.get(i)));
    }
    return events
        .groupBy(renumbered(keys))
        .agg(call_function("collect_sequence", arguments.toArray(Column[]::new)).as(SEQUENCE))
        .select(fields.toArray(Column[]::new));
  }

  private Column hasNullKey() {
    return keys.stream().map(key -> named(key).isNull()).reduce(Column::or).orElseThrow();
  }

  private static Column together(List<String> names) {
    return names.size() == 1 ? named(names.get(0)) : struct(renumbered(names));
  }

  private static Column[] renumbered(List<String> names) {
    return IntStream.range(0, names.size())
        .mapToObj(i -> named(names.get(i)).as(numbered(i)))
        .toArray(Column[]::new);
  }

  private static Column named(String name) {
    return col(TypedColumn.quote(name));
  }

  private static String numbered(int position) {
    return "_" + position;
  }
}
