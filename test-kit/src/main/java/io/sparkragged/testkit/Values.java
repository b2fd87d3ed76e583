package io.sparkragged.testkit;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Collected and hand-written values in one form: lists, the records here, and scalars. */
final class Values {
  private static final int MAX_SPELLING = 400;

  record Struct(List<@Nullable Object> fields) {}

  /** It equals another of the same content, which {@code byte[]} does not. */
  record Binary(String hex) {}

  private Values() {}

  static Object plain(Row row) {
    return new Struct(plainList(row.size(), row::get));
  }

  /** The result has {@code equals} and {@code hashCode} that mean exact equality. */
  private static @Nullable Object plainValue(@Nullable Object value) {
    if (value instanceof Row row) {
      return plain(row);
    } else if (value instanceof byte[] bytes) {
      return new Binary(HexFormat.of().formatHex(bytes));
    } else if (value instanceof BigDecimal decimal) {
      return decimal.stripTrailingZeros();
    } else if (value instanceof scala.collection.Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      map.foreach(entry -> entries.put(plainValue(entry._1()), plainValue(entry._2())));
      return entries;
    } else if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      map.forEach((key, entry) -> entries.put(plainValue(key), plainValue(entry)));
      return entries;
    } else if (value instanceof scala.collection.Seq<?> sequence) {
      List<@Nullable Object> entries = new ArrayList<>();
      sequence.foreach(entry -> entries.add(plainValue(entry)));
      return entries;
    } else if (value instanceof List<?> list) {
      return plainList(list.size(), list::get);
    } else if (value != null && value.getClass().isArray()) {
      return plainList(Array.getLength(value), i -> Array.get(value, i));
    }
    return value;
  }

  private static List<@Nullable Object> plainList(int size, IntFunction<@Nullable Object> entry) {
    List<@Nullable Object> entries = new ArrayList<>(size);
    for (int i = 0; i < size; i++) {
      entries.add(plainValue(entry.apply(i)));
    }
    return entries;
  }

  /** Spells a plain value for a message, cut short if it is long. */
  static String spell(@Nullable Object value) {
    String text = spellWhole(value);
    return text.length() > MAX_SPELLING ? text.substring(0, MAX_SPELLING) + "..." : text;
  }

  private static String spellWhole(@Nullable Object value) {
    if (value instanceof Struct struct) {
      return join("(", struct.fields().stream().map(Values::spellWhole), ")");
    } else if (value instanceof List<?> list) {
      return join("[", list.stream().map(Values::spellWhole), "]");
    } else if (value instanceof Map<?, ?> map) {
      return join(
          "{",
          map.entrySet().stream()
              .map(entry -> spellWhole(entry.getKey()) + " -> " + spellWhole(entry.getValue())),
          "}");
    } else if (value instanceof Binary binary) {
      return "x'" + binary.hex() + "'";
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    return value instanceof String ? "'" + value + "'" : Objects.toString(value, "NULL");
  }

  private static String join(String open, Stream<String> parts, String close) {
    return parts.collect(Collectors.joining(", ", open, close));
  }
}
