package io.sparkragged.differential;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.udf.internal.function.Orderings;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;

/** What a function takes as its main argument, which may be the result of another. */
enum Subject {
  ANY,
  INTEGER,
  HASHABLE,
  LIST,
  COMPARABLE_LIST,
  NESTED_LIST,
  INTEGER_LIST,
  /** Integers that are small enough to be the lengths of a result. */
  LENGTHS,
  VECTOR,
  TENSOR,
  SLICES;

  boolean accepts(DataType type) {
    int depth = Types.depth(type);
    DataType leaf = Types.leaf(type);
    return switch (this) {
      case ANY -> true;
      case INTEGER -> Types.isInteger(type);
      case HASHABLE ->
          Types.isInteger(leaf) || leaf instanceof StringType || leaf instanceof BinaryType;
      case LIST -> depth >= 1;
      case COMPARABLE_LIST ->
          depth >= 1 && Orderings.isOrderable(type) && !Orderings.isCollated(type);
      case NESTED_LIST -> depth >= 2;
      case INTEGER_LIST -> depth == 1 && Types.isInteger(leaf);
      case LENGTHS -> depth == 1 && leaf.equals(DataTypes.ByteType);
      case VECTOR -> depth == 1 && leaf instanceof NumericType;
      case TENSOR -> depth >= 1 && leaf instanceof NumericType;
      case SLICES -> SparkTypes.isSlices(type);
    };
  }

  boolean isAdded() {
    return this == VECTOR || this == TENSOR || this == SLICES;
  }

  DataType drawType(Values values) {
    SparkTypes types = values.types();
    int rank = values.random().between(0, 2);
    DataType type =
        switch (this) {
          case ANY -> types.any(2);
          case INTEGER -> types.integer();
          case HASHABLE -> Types.nest(types.any(0), rank);
          case LIST, COMPARABLE_LIST -> Types.nest(types.any(2), 1);
          case NESTED_LIST -> Types.nest(types.any(1), 2);
          case INTEGER_LIST, LENGTHS -> Types.nest(types.integer(), 1);
          case VECTOR, TENSOR -> Types.nest(types.number(), rank + 1);
          case SLICES -> types.slices(rank);
        };
    return accepts(type) ? type : drawType(values);
  }
}
