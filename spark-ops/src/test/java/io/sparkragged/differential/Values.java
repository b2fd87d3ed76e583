package io.sparkragged.differential;

import static io.sparkragged.kernels.testing.Types.BINARY;
import static io.sparkragged.kernels.testing.Types.STRING;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.PlainSlices;
import io.sparkragged.kernels.testing.Reductions;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.apache.spark.unsafe.types.CalendarInterval;

/** Random values of Spark's types, in the form that {@link PlainValues} describes. */
record Values(Generator random, SparkTypes types) {
  private static final int FIRST_DAY = (int) LocalDate.of(1, 1, 2).toEpochDay();
  private static final int LAST_DAY = (int) LocalDate.of(9999, 12, 30).toEpochDay();

  /** Returns a row's value, whose lists are at times about as long as a word has bits. */
  Object cell(DataType type) {
    if (type instanceof ArrayType array && !random.oneIn(10)) {
      return list(array, random.oneIn(12) ? random.between(62, 66) : random.between(0, 5));
    }
    return any(type);
  }

  /** Returns a value with NULLs at every level. */
  Object any(DataType type) {
    return random.oneIn(7) ? null : present(type);
  }

  Object present(DataType type) {
    if (type instanceof ArrayType array) {
      return list(array, random.between(0, 3));
    } else if (type instanceof MapType map) {
      SortedMap<Object, Object> entries = new TreeMap<>();
      for (int left = random.between(0, 3); left > 0; left--) {
        entries.put(present(map.keyType()), any(map.valueType()));
      }
      return new PlainValues.Entries(entries);
    } else if (SparkTypes.isSlices(type)) {
      return indexedSlices(type, PlainSlices.drawShape(random, SparkTypes.rankOf(type)));
    } else if (type instanceof StructType struct) {
      return Lists.struct(
          List.of(struct.fieldNames()),
          Arrays.stream(struct.fields()).map(field -> any(field.dataType())).toArray());
    }
    return type instanceof NumericType ? number(type) : scalar(type);
  }

  /** Lists of numbers are mostly rectangular, or few could be added. */
  List<Object> list(ArrayType type, int size) {
    DataType leaf = Types.leaf(type);
    if (random.oneIn(leaf instanceof NumericType ? 6 : 2)) {
      return random.listOf(size, () -> any(type.elementType()));
    }
    return slices(size, random.shape(Types.depth(type) - 1), leaf);
  }

  /** Returns equally shaped slices, some of them NULL in some lists. */
  List<Object> slices(int count, List<Integer> shape, DataType leaf) {
    boolean hasNulls = random.oneIn(3);
    return random.listOf(
        count,
        () -> hasNulls && random.oneIn(4) ? null : random.tensor(shape, () -> present(leaf)));
  }

  Object indexedSlices(DataType type, List<Integer> denseShape) {
    return PlainValues.narrow(
        PlainSlices.draw(random, denseShape, SparkTypes.numberOf(type)), type);
  }

  /** Returns {@code count} lengths that add up to {@code total}. */
  List<Integer> lengths(int total, int count) {
    Integer[] lengths = new Integer[count];
    Arrays.fill(lengths, 0);
    for (int left = total; left > 0 && count > 0; left--) {
      lengths[random.between(0, count - 1)]++;
    }
    return List.of(lengths);
  }

  /** Many numbers are small, for ties, zeros and products that do not overflow. */
  private Object number(DataType type) {
    if (type instanceof DecimalType decimal) {
      BigInteger most = BigInteger.TEN.pow(decimal.precision()).subtract(BigInteger.ONE);
      BigInteger digits =
          most.divide(BigInteger.valueOf(7).pow(random.between(0, decimal.precision())));
      return new BigDecimal(
          digits.multiply(BigInteger.valueOf(random.between(-1, 1))), decimal.scale());
    }
    Field number = SparkTypes.numberOf(type);
    if (random.oneIn(25)) {
      return Reductions.isInteger(number)
          ? (Object) (random.oneOf(Long.MIN_VALUE, Long.MAX_VALUE) >> (64 - 8 * type.defaultSize()))
          : Reductions.round(
              random.oneOf(
                  Float.NaN, -0f, Float.NEGATIVE_INFINITY, Float.MAX_VALUE, Float.MIN_VALUE),
              number);
    }
    return random.oneIn(3)
        ? random.present(number)
        : Reductions.convert((long) random.between(-2, 3), number);
  }

  private Object scalar(DataType type) {
    if (type instanceof BooleanType) {
      return random.oneIn(2);
    } else if (type instanceof StringType) {
      return random.oneIn(3) ? random.oneOf("", "a", "A", "日本語", "🙂 ") : random.present(STRING);
    } else if (type instanceof BinaryType) {
      return random.present(BINARY);
    }
    int days = random.oneIn(3) ? random.between(-1, 1) : random.between(FIRST_DAY, LAST_DAY);
    int micros = random.between(-1_000_000_000, 1_000_000_000);
    LocalDateTime moment =
        LocalDate.ofEpochDay(days).atStartOfDay().plus(micros, ChronoUnit.MICROS);
    if (type instanceof DateType) {
      return moment.toLocalDate();
    } else if (type instanceof TimestampType) {
      return moment.toInstant(ZoneOffset.UTC);
    } else if (type instanceof TimestampNTZType) {
      return moment;
    } else if (type instanceof YearMonthIntervalType) {
      return Period.ofMonths(days).normalized();
    }
    return type instanceof DayTimeIntervalType
        ? Duration.ofDays(days).plus(micros, ChronoUnit.MICROS)
        : new CalendarInterval(random.between(-99, 99), days, micros);
  }
}
