package io.sparkragged.differential;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Vectors;
import io.sparkragged.support.Results;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/**
 * Converts between the values of a {@link Row} and those of the references, which compare by
 * content. There an integer of any width is a {@code Long}, and a struct a {@code Map} by name.
 */
final class PlainValues {
  /** A map, which the references can only move. */
  record Entries(SortedMap<Object, Object> byKey) {}

  private PlainValues() {}

  static Object toSpark(Object value, DataType type) {
    if (value instanceof Long integer) {
      return switch (type.defaultSize()) {
        case Byte.BYTES -> (Object) integer.byteValue();
        case Short.BYTES -> (Object) integer.shortValue();
        case Integer.BYTES -> (Object) integer.intValue();
        default -> value;
      };
    } else if (value instanceof List) {
      return Lists.map(value, element -> toSpark(element, Types.descend(type, 1)));
    } else if (value instanceof Entries entries && type instanceof MapType map) {
      Map<Object, Object> converted = new LinkedHashMap<>();
      entries
          .byKey()
          .forEach(
              (key, entry) ->
                  converted.put(toSpark(key, map.keyType()), toSpark(entry, map.valueType())));
      return converted;
    } else if (value instanceof Map<?, ?> struct) {
      return RowFactory.create(
          Arrays.stream(((StructType) type).fields())
              .map(field -> toSpark(struct.get(field.name()), field.dataType()))
              .toArray());
    }
    return value instanceof Vectors.Binary binary ? HexFormat.of().parseHex(binary.hex()) : value;
  }

  static Object fromSpark(Object value, DataType type) {
    if (value == null) {
      return null;
    } else if (Types.isInteger(type)) {
      return ((Number) value).longValue();
    } else if (type instanceof ArrayType array) {
      return Lists.map(Results.entries(value), element -> fromSpark(element, array.elementType()));
    } else if (type instanceof MapType map) {
      SortedMap<Object, Object> entries = new TreeMap<>();
      for (Object entry : Results.entries(value)) {
        scala.Tuple2<?, ?> pair = (scala.Tuple2<?, ?>) entry;
        entries.put(fromSpark(pair._1(), map.keyType()), fromSpark(pair._2(), map.valueType()));
      }
      return new Entries(entries);
    } else if (type instanceof StructType struct) {
      return Lists.struct(List.of(struct.fieldNames()), fields((Row) value, struct).toArray());
    }
    return value instanceof byte[] bytes
        ? new Vectors.Binary(HexFormat.of().formatHex(bytes))
        : value;
  }

  static List<Object> fields(Row row, StructType type) {
    return Lists.tabulate(row.size(), i -> fromSpark(row.get(i), type.fields()[i].dataType()));
  }

  /** Wraps the integers in a value around, where they are too large for their type. */
  static Object narrow(Object value, DataType type) {
    if (value instanceof List) {
      return Lists.map(value, element -> narrow(element, Types.descend(type, 1)));
    } else if (value instanceof Map<?, ?> fields && type instanceof StructType struct) {
      return Lists.struct(
          List.of(struct.fieldNames()),
          Arrays.stream(struct.fields())
              .map(field -> narrow(fields.get(field.name()), field.dataType()))
              .toArray());
    }
    return value instanceof Long ? fromSpark(toSpark(value, type), type) : value;
  }

  /** Returns what {@code spark.ragged.maxRowElements} limits. */
  static int mostElements(Object value) {
    return Lists.mostElements(withMapsAsLists(value));
  }

  private static Object withMapsAsLists(Object value) {
    return Lists.eachLeaf(
        value,
        leaf ->
            leaf instanceof Entries entries
                ? withMapsAsLists(new ArrayList<>(entries.byKey().values()))
                : leaf);
  }

  static Object withDecimalsAsDoubles(Object value) {
    return Lists.eachLeaf(
        value, leaf -> leaf instanceof BigDecimal decimal ? (Object) decimal.doubleValue() : leaf);
  }
}
