package io.sparkragged.bridge.internal.convert;

import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Nested array types, seen as a depth and a leaf. */
public final class Types {
  private Types() {}

  public static int depth(DataType type) {
    return type instanceof ArrayType array ? 1 + depth(array.elementType()) : 0;
  }

  /** Returns the type that lies {@code levels} arrays inside. */
  public static DataType descend(DataType type, int levels) {
    return levels == 0 ? type : descend(((ArrayType) type).elementType(), levels - 1);
  }

  public static DataType leaf(DataType type) {
    return descend(type, depth(type));
  }

  /** Wraps a type in {@code depth} arrays that may hold NULL. */
  public static DataType nest(DataType leaf, int depth) {
    return depth == 0 ? leaf : DataTypes.createArrayType(nest(leaf, depth - 1));
  }

  public static DataType withLeaf(DataType type, DataType leaf) {
    return nest(leaf, depth(type));
  }

  public static StructType struct(List<String> names, DataType... types) {
    StructType struct = new StructType();
    for (int i = 0; i < types.length; i++) {
      struct = struct.add(names.get(i), types[i]);
    }
    return struct;
  }

  /** Replaces each type that holds no other, inside any arrays, maps and structs. */
  public static DataType mapScalars(DataType type, UnaryOperator<DataType> replace) {
    if (type instanceof ArrayType list) {
      return new ArrayType(mapScalars(list.elementType(), replace), list.containsNull());
    } else if (type instanceof MapType map) {
      return new MapType(
          mapScalars(map.keyType(), replace),
          mapScalars(map.valueType(), replace),
          map.valueContainsNull());
    } else if (type instanceof StructType struct) {
      return new StructType(
          Arrays.stream(struct.fields())
              .map(
                  field ->
                      new StructField(
                          field.name(),
                          mapScalars(field.dataType(), replace),
                          field.nullable(),
                          field.metadata()))
              .toArray(StructField[]::new));
    }
    return replace.apply(type);
  }

  /** Tells whether a type is that of a bare {@code NULL} or {@code array()}. */
  public static boolean isUntyped(DataType type) {
    return leaf(type) instanceof NullType;
  }

  public static boolean isInteger(DataType type) {
    return type instanceof ByteType
        || type instanceof ShortType
        || type instanceof IntegerType
        || type instanceof LongType;
  }
}
