package io.sparkragged.internal.frame;

import java.util.Set;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;

/** The types that sums and scaled copies of numbers, or of nested arrays of them, have. */
public final class NumberTypes {
  private static final Set<DataType> INTEGERS =
      Set.of(DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType);

  private NumberTypes() {}

  static int depth(DataType type) {
    return type instanceof ArrayType array ? 1 + depth(array.elementType()) : 0;
  }

  static boolean holdsIntegers(DataType type) {
    return INTEGERS.contains(number(type));
  }

  static boolean holdsNumbers(DataType type) {
    return number(type) instanceof NumericType;
  }

  static boolean holdsBooleans(DataType type) {
    return number(type).equals(DataTypes.BooleanType);
  }

  static DataType number(DataType type) {
    return type instanceof ArrayType array ? number(array.elementType()) : type;
  }

  public static DataType doubles(DataType type) {
    return withNumber(type, DataTypes.DoubleType);
  }

  public static DataType scaled(DataType type) {
    return number(type).equals(DataTypes.FloatType)
        ? withNumber(type, DataTypes.FloatType)
        : doubles(type);
  }

  /** Spark's own union would turn a mix of bigint and float into float. */
  public static DataType sum(DataType left, DataType right) {
    if (holdsIntegers(left) && holdsIntegers(right)) {
      return withNumber(left, DataTypes.LongType);
    }
    return number(left).equals(number(right)) ? scaled(left) : doubles(left);
  }

  private static DataType withNumber(DataType type, DataType number) {
    return type instanceof ArrayType array
        ? DataTypes.createArrayType(withNumber(array.elementType(), number))
        : number;
  }
}
