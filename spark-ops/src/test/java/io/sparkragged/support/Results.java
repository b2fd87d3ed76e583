package io.sparkragged.support;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * Spells rows as text, such as {@code [1, NULL], {'a', x'ff'}}. {@code Row.equals} will not do: it
 * finds NaN and binary values in arrays unequal to themselves.
 */
public final class Results {
  private Results() {}

  public static List<String> of(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(row -> fields(row, 0)).toList();
  }

  /** Orders the rows by the number in their first column, and spells the other columns. */
  static List<String> byFirstColumn(Dataset<Row> rows) {
    return rows.collectAsList().stream()
        .sorted(Comparator.comparingLong(row -> row.<Number>getAs(0).longValue()))
        .map(row -> fields(row, 1))
        .toList();
  }

  /** The entries of an array or a map, by the calls that Scala 2.12 and 2.13 have in common. */
  public static List<Object> entries(Object collection) {
    List<Object> entries = new ArrayList<>();
    scala.collection.Iterator<?> iterator = ((scala.collection.Iterable<?>) collection).iterator();
    while (iterator.hasNext()) {
      entries.add(iterator.next());
    }
    return entries;
  }

  public static String spell(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    } else if (value instanceof String text) {
      return "'" + text + "'";
    } else if (value instanceof byte[] bytes) {
      return "x'" + HexFormat.of().formatHex(bytes) + "'";
    } else if (value instanceof Row row) {
      return "{" + fields(row, 0) + "}";
    } else if (value instanceof scala.Tuple2<?, ?> entry) {
      return spell(entry._1()) + " -> " + spell(entry._2());
    } else if (value instanceof scala.collection.Iterable<?>) {
      return entries(value).stream().map(Results::spell).toList().toString();
    }
    return value.toString();
  }

  private static String fields(Row row, int first) {
    return IntStream.range(first, row.size())
        .mapToObj(i -> spell(row.get(i)))
        .collect(Collectors.joining(", "));
  }
}
