package io.sparkragged.differential;

import static io.sparkragged.kernels.testing.Types.BYTE;
import static io.sparkragged.kernels.testing.Types.DOUBLE;
import static io.sparkragged.kernels.testing.Types.FLOAT;
import static io.sparkragged.kernels.testing.Types.INT;
import static io.sparkragged.kernels.testing.Types.LONG;
import static io.sparkragged.kernels.testing.Types.SHORT;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.PlainSlices;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Random Spark types, and the references' view of those that hold numbers. */
final class SparkTypes {
  private static final Map<DataType, Field> NUMBERS =
      Map.of(
          DataTypes.ByteType, BYTE,
          DataTypes.ShortType, SHORT,
          DataTypes.IntegerType, INT,
          DataTypes.LongType, LONG,
          DataTypes.FloatType, FLOAT,
          DataTypes.DoubleType, DOUBLE);

  private final Generator random;
  private final boolean fitsParquet;

  SparkTypes(Generator random, boolean fitsParquet) {
    this.random = random;
    this.fitsParquet = fitsParquet;
  }

  DataType integer() {
    return of(random.integerType());
  }

  /** Decimals come in each of the widths that Spark and Parquet store in their own way. */
  DataType number() {
    return random.oneIn(5)
        ? DataTypes.createDecimalType(random.oneOf(5, 18, 19, 38), random.between(0, 4))
        : of(random.numberType());
  }

  DataType text() {
    boolean collates = random.oneIn(3) && !SparkSession.active().version().startsWith("3.");
    return collates ? DataType.fromDDL("string collate UTF8_LCASE") : DataTypes.StringType;
  }

  /** Returns a type that is nested at most {@code depth} deep. */
  DataType any(int depth) {
    if (depth == 0 || random.oneIn(2)) {
      return scalar();
    }
    return switch (random.between(0, 2)) {
      case 0 -> Types.nest(any(depth - 1), 1);
      case 1 ->
          DataTypes.createMapType(random.oneOf(integer(), DataTypes.StringType), any(depth - 1));
      default -> Types.struct(List.of("a", "b"), any(depth - 1), any(depth - 1));
    };
  }

  /** Returns IndexedSlices whose slices have the given rank. */
  DataType slices(int rank) {
    return Types.struct(
        PlainSlices.FIELDS,
        Types.nest(integer(), 1),
        Types.nest(of(random.numberType()), rank + 1),
        Types.nest(integer(), 1));
  }

  static boolean isSlices(DataType type) {
    return type instanceof StructType struct
        && List.of(struct.fieldNames()).equals(PlainSlices.FIELDS)
        && Types.depth(struct.fields()[0].dataType()) == 1;
  }

  /** Returns the numbers of a tensor or of IndexedSlices, as the functions that add take them. */
  static Field numberOf(DataType type) {
    return NUMBERS.getOrDefault(Types.leaf(tensorOf(type)), DOUBLE);
  }

  /** Returns the rank of an entry of a list, or of a slice of IndexedSlices. */
  static int rankOf(DataType type) {
    return Types.depth(tensorOf(type)) - 1;
  }

  static DataType of(Field number) {
    return NUMBERS.keySet().stream()
        .filter(type -> NUMBERS.get(type).equals(number))
        .findAny()
        .orElseThrow();
  }

  static DataType tensor(Field number, int depth) {
    return Types.nest(of(number), depth);
  }

  static DataType slicesOf(Field number, int rank) {
    return Types.struct(
        PlainSlices.FIELDS, tensor(LONG, 1), tensor(number, rank + 1), tensor(LONG, 1));
  }

  private static DataType tensorOf(DataType type) {
    return isSlices(type) ? ((StructType) type).fields()[1].dataType() : type;
  }

  private DataType scalar() {
    if (!fitsParquet && random.oneIn(3)) {
      return DataTypes.CalendarIntervalType;
    }
    return switch (random.between(0, 4)) {
      case 0, 1 -> number();
      case 2 -> text();
      case 3 -> random.oneOf(DataTypes.BooleanType, DataTypes.BinaryType);
      default ->
          random.oneOf(
              DataTypes.DateType,
              DataTypes.TimestampType,
              DataTypes.TimestampNTZType,
              DataTypes.createYearMonthIntervalType(),
              DataTypes.createDayTimeIntervalType());
    };
  }
}
