package io.sparkragged.udf;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The types that a user's function can declare, and the arguments that each of them takes. */
final class UserTypes {
  private static final Set<DataType> PLAIN =
      Set.of(
          DataTypes.BooleanType,
          DataTypes.StringType,
          DataTypes.BinaryType,
          DataTypes.DateType,
          DataTypes.TimestampType,
          DataTypes.TimestampNTZType);

  private UserTypes() {}

  /** The engine holds the other types in forms of its own, which must not become public. */
  static void checkSupported(String what, DataType type) {
    if (isNested(type)) {
      children(type).forEach(child -> checkSupported(what, child));
    } else if (!(type instanceof NumericType) && !PLAIN.contains(type)) {
      throw new IllegalArgumentException(
          what
              + " uses the type "
              + type.simpleString()
              + ", but must be made of booleans, numbers, strings, binary, dates and timestamps");
    }
    if (type instanceof StructType struct
        && lowerCaseNames(struct).stream().distinct().count() < struct.length()) {
      throw new IllegalArgumentException(what + " repeats a field name in " + type.simpleString());
    }
  }

  /** Decimals pass as floating point because {@code 1.5} is a decimal in SQL. */
  static boolean widens(DataType from, DataType to) {
    if (from instanceof NullType) {
      return true;
    } else if (from instanceof NumericType && to instanceof NumericType) {
      return Cast.canUpCast(from, to)
          || (from instanceof DecimalType && (to instanceof FloatType || to instanceof DoubleType));
    } else if (!isNested(from) || from.getClass() != to.getClass()) {
      return from.equals(to) || (from instanceof StringType && to instanceof StringType);
    } else if (from instanceof StructType struct
        && !lowerCaseNames(struct).equals(lowerCaseNames((StructType) to))) {
      return false;
    }
    List<DataType> given = children(from);
    List<DataType> wanted = children(to);
    return IntStream.range(0, given.size()).allMatch(i -> widens(given.get(i), wanted.get(i)));
  }

  private static boolean isNested(DataType type) {
    return type instanceof ArrayType || type instanceof MapType || type instanceof StructType;
  }

  private static List<DataType> children(DataType nested) {
    if (nested instanceof ArrayType array) {
      return List.of(array.elementType());
    } else if (nested instanceof MapType map) {
      return List.of(map.keyType(), map.valueType());
    }
    return Arrays.stream(((StructType) nested).fields()).map(StructField::dataType).toList();
  }

  private static List<String> lowerCaseNames(StructType struct) {
    return lowerCase(List.of(struct.fieldNames()));
  }

  static List<String> lowerCase(List<String> names) {
    return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
  }
}
