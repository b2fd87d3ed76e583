package io.sparkragged.formats.internal.tfrecord;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A column, or one field of its structs, as a feature.
 *
 * @param name with a dot before the name of each field
 * @param ordinal the column's place in the row
 * @param leaf the type under all arrays and structs
 * @param routes the fields that lead from the column, and then from an element of each array, to
 *     the next array or the leaf
 */
record FeatureColumn(
    String name, int ordinal, DataType leaf, ElementType element, List<List<Field>> routes) {
  private static final int MAX_DEPTH = 2;

  /** A place in a struct that has {@code count} fields. */
  record Field(int ordinal, int count) {}

  static boolean canHold(DataType type) {
    return canHold(type, MAX_DEPTH);
  }

  /** The features of a schema whose types Spark has already checked with the data source. */
  static FeatureColumn[] allOf(StructType schema) {
    List<FeatureColumn> all = new ArrayList<>();
    for (int ordinal = 0; ordinal < schema.length(); ordinal++) {
      StructField column = schema.apply(ordinal);
      collect(column.name(), ordinal, column.dataType(), List.of(), List.of(), all);
    }
    return all.toArray(FeatureColumn[]::new);
  }

  static void requireDistinct(StructType schema, boolean caseSensitive) {
    Map<String, FeatureColumn> seen =
        caseSensitive ? new TreeMap<>() : new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (FeatureColumn feature : allOf(schema)) {
      FeatureColumn other = seen.put(feature.name, feature);
      if (other != null) {
        String[] names = schema.fieldNames();
        throw new TfRecordException(
            "the feature '%s' would stand for both a part of the column '%s' and of '%s'; rename one"
                .formatted(feature.name, names[other.ordinal], names[feature.ordinal]));
      }
    }
  }

  /** 0 for a scalar, 1 for a list, and 2 for a list of lists, which is a feature list. */
  int depth() {
    return routes.size() - 1;
  }

  /** The leaf in this many arrays. */
  DataType type(int arrays) {
    return arrays == 0 ? leaf : DataTypes.createArrayType(type(arrays - 1));
  }

  boolean isField() {
    return routes.stream().anyMatch(route -> !route.isEmpty());
  }

  Section section() {
    return depth() == MAX_DEPTH ? Section.FEATURE_LISTS : Section.FEATURES;
  }

  boolean losesPrecision() {
    return element == ElementType.DOUBLE || element == ElementType.DECIMAL;
  }

  private static boolean canHold(DataType type, int arrays) {
    if (type instanceof ArrayType array) {
      return arrays > 0 && canHold(array.elementType(), arrays - 1);
    } else if (type instanceof StructType struct) {
      return struct.length() > 0
          && Arrays.stream(struct.fields()).allMatch(field -> canHold(field.dataType(), arrays));
    }
    return ElementType.of(type).isPresent();
  }

  private static void collect(
      String name,
      int ordinal,
      DataType type,
      List<List<Field>> outer,
      List<Field> route,
      List<FeatureColumn> all) {
    if (type instanceof StructType struct) {
      for (int i = 0; i < struct.length(); i++) {
        StructField field = struct.apply(i);
        List<Field> longer = append(route, new Field(i, struct.length()));
        collect(name + "." + field.name(), ordinal, field.dataType(), outer, longer, all);
      }
    } else if (type instanceof ArrayType array) {
      collect(name, ordinal, array.elementType(), append(outer, route), List.of(), all);
    } else {
      ElementType element = ElementType.of(type).orElseThrow();
      all.add(new FeatureColumn(name, ordinal, type, element, append(outer, route)));
    }
  }

  private static <T> List<T> append(List<T> list, T last) {
    return Stream.concat(list.stream(), Stream.of(last)).toList();
  }
}
