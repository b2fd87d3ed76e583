package io.sparkragged.udf.internal.function;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Cast$;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.SpecializedGettersReader;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Converts Catalyst values without changing them, but for rounding to the nearest float or double.
 * Spark's own casts drop fractions and times of day in silence, even in ANSI mode.
 */
public final class ExactConversion {
  private static final Pattern BELOW_MICROSECONDS = Pattern.compile("\\.\\d{6}0*[1-9]");

  private final String zone;
  private final Map<List<DataType>, Expression> casts = new ConcurrentHashMap<>();

  public ExactConversion(String zone) {
    this.zone = zone;
  }

  /** Tells whether any value of one type could fit into another. */
  public static boolean isPossible(DataType from, DataType to) {
    if (from instanceof NullType || from.sameType(to)) {
      return true;
    } else if (from instanceof ArrayType source && to instanceof ArrayType target) {
      return isPossible(source.elementType(), target.elementType());
    } else if (from instanceof MapType source && to instanceof MapType target) {
      return isPossible(source.keyType(), target.keyType())
          && isPossible(source.valueType(), target.valueType());
    } else if (from instanceof StructType source && to instanceof StructType target) {
      return source.length() == target.length()
          && IntStream.range(0, target.length())
              .allMatch(
                  i ->
                      isPossible(
                          source.fields()[sourceField(source, target, i)].dataType(),
                          target.fields()[i].dataType()));
    } else if (from instanceof StringType) {
      return to instanceof AtomicType && Cast.canAnsiCast(from, to);
    }
    return (from instanceof NumericType && to instanceof NumericType)
        || (from instanceof DatetimeType
            && to instanceof DatetimeType
            && Cast.canAnsiCast(from, to))
        || (from instanceof AnsiIntervalType && from.getClass() == to.getClass());
  }

  /** Returns a value, which is not NULL, in the other type, or nothing if it does not fit. */
  public Optional<Object> convert(Object value, DataType from, DataType to) {
    try {
      return Optional.ofNullable(exact(value, from, to));
    } catch (ArithmeticException | NumberFormatException e) {
      return Optional.empty();
    }
  }

  String describe(Object value, DataType type) {
    String text = String.valueOf(cast(value, type, DataTypes.StringType));
    return type instanceof StringType ? "'" + text + "'" : text;
  }

  private @Nullable Object exact(@Nullable Object value, DataType from, DataType to) {
    if (value == null || from.sameType(to)) {
      return value;
    } else if (to instanceof ArrayType target) {
      return elements((ArrayData) value, ((ArrayType) from).elementType(), target.elementType());
    } else if (to instanceof MapType target) {
      MapData map = (MapData) value;
      ArrayData keys = elements(map.keyArray(), ((MapType) from).keyType(), target.keyType());
      if (Arrays.stream(keys.array()).distinct().count() < keys.numElements()) {
        return require(null);
      }
      return new ArrayBasedMapData(
          keys, elements(map.valueArray(), ((MapType) from).valueType(), target.valueType()));
    } else if (to instanceof StructType target) {
      return fields((InternalRow) value, (StructType) from, target);
    } else if (to instanceof FloatType || to instanceof DoubleType) {
      return nearest(value, from, to);
    } else if (to instanceof NumericType) {
      return exactNumber(value, to);
    }
    Object result = require(cast(value, from, to));
    if (from instanceof StringType
        && to instanceof DatetimeType
        && BELOW_MICROSECONDS.matcher(value.toString()).find()) {
      return require(null);
    }
    if (from instanceof StringType && to instanceof DateType) {
      DataType full = DataTypes.TimestampNTZType;
      return exact(require(cast(value, from, full)), full, to);
    }
    return from instanceof StringType || value.equals(cast(result, to, from))
        ? result
        : require(null);
  }

  private ArrayData elements(ArrayData array, DataType from, DataType to) {
    Object[] converted = new Object[array.numElements()];
    Arrays.setAll(converted, i -> exact(read(array, i, from), from, to));
    return new GenericArrayData(converted);
  }

  private InternalRow fields(InternalRow struct, StructType from, StructType to) {
    Object[] converted = new Object[to.length()];
    for (int i = 0; i < converted.length; i++) {
      int source = sourceField(from, to, i);
      DataType type = from.fields()[source].dataType();
      converted[i] = exact(read(struct, source, type), type, to.fields()[i].dataType());
    }
    return new GenericInternalRow(converted);
  }

  /** Fields go by name where both structs have the same names, and else by position. */
  private static int sourceField(StructType from, StructType to, int field) {
    List<String> source = lowerCaseNames(from);
    List<String> target = lowerCaseNames(to);
    Set<String> distinct = new HashSet<>(source);
    boolean byName = distinct.size() == source.size() && distinct.equals(new HashSet<>(target));
    return byName ? source.indexOf(target.get(field)) : field;
  }

  private static List<String> lowerCaseNames(StructType struct) {
    return Arrays.stream(struct.fieldNames()).map(name -> name.toLowerCase(Locale.ROOT)).toList();
  }

  private Object nearest(Object value, DataType from, DataType to) {
    Number result = (Number) require(cast(value, from, to));
    boolean overflows =
        Double.isInfinite(result.doubleValue())
            && !value.toString().toLowerCase(Locale.ROOT).contains("inf");
    return overflows ? require(null) : result;
  }

  private static Object exactNumber(Object value, DataType to) {
    BigDecimal number = toBigDecimal(value, to);
    if (to instanceof DecimalType decimal) {
      // Rescaling 1e999999999 would take minutes, so its size is checked first.
      BigDecimal stripped = number.stripTrailingZeros();
      boolean fits =
          number.signum() == 0
              || (stripped.scale() <= decimal.scale()
                  && (long) stripped.precision() - stripped.scale()
                      <= decimal.precision() - decimal.scale());
      return fits
          ? Decimal.apply(stripped.setScale(decimal.scale()), decimal.precision(), decimal.scale())
          : require(null);
    } else if (to instanceof LongType) {
      return number.longValueExact();
    } else if (to instanceof IntegerType) {
      return number.intValueExact();
    } else if (to instanceof ShortType) {
      return number.shortValueExact();
    }
    return number.byteValueExact();
  }

  /** A float is the decimal that it prints as, but is a whole number only by its exact value. */
  private static BigDecimal toBigDecimal(Object value, DataType to) {
    if ((value instanceof Float || value instanceof Double) && !(to instanceof DecimalType)) {
      return new BigDecimal(((Number) value).doubleValue());
    }
    return new BigDecimal(value.toString().strip());
  }

  private @Nullable Object cast(Object value, DataType from, DataType to) {
    Expression cast =
        casts.computeIfAbsent(
            List.of(from, to),
            types ->
                Cast$.MODULE$.apply(
                    new BoundReference(0, from, false),
                    to,
                    scala.Option.apply(zone),
                    EvalMode.TRY()));
    return cast.eval(new GenericInternalRow(new Object[] {value}));
  }

  private static @Nullable Object read(SpecializedGetters source, int ordinal, DataType type) {
    return SpecializedGettersReader.read(source, ordinal, type, true, true);
  }

  private static Object require(@Nullable Object converted) {
    if (converted == null) {
      throw new ArithmeticException("the value does not fit");
    }
    return converted;
  }
}
