package io.sparkragged.formats.internal;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;

/**
 * Reads one type of number as another, where the value stays the same. Files of one table often
 * differ so, since pandas saves integers as doubles on the days on which they have a gap.
 */
public final class ExactNumbers {
  /** From these on, several integers round to one float, or to one double. */
  private static final long FLOAT_BOUND = 1L << 24;

  private static final long DOUBLE_BOUND = 1L << 53;

  private static final Map<DataType, Integer> INTEGER_DIGITS =
      Map.of(
          DataTypes.ByteType, 3,
          DataTypes.ShortType, 5,
          DataTypes.IntegerType, 10,
          DataTypes.LongType, 19);

  private ExactNumbers() {}

  /** The type in which to read the numbers of two files, if there is one. */
  public static @Nullable DataType common(DataType first, DataType second) {
    DataType wider = TypeMerger.widerNumber(first, second);
    if (wider != null) {
      return wider;
    } else if ((isFloating(first) && isWhole(second)) || (isWhole(first) && isFloating(second))) {
      return DataTypes.DoubleType;
    } else if (asDecimal(first) instanceof DecimalType one
        && asDecimal(second) instanceof DecimalType other) {
      int scale = Math.max(one.scale(), other.scale());
      int digits =
          scale + Math.max(one.precision() - one.scale(), other.precision() - other.scale());
      return digits > DecimalType.MAX_PRECISION()
          ? null
          : DataTypes.createDecimalType(digits, scale);
    }
    return null;
  }

  /** Tells whether {@link #put} takes numbers of the one type for the other. */
  public static boolean converts(DataType stored, DataType wanted) {
    if (INTEGER_DIGITS.containsKey(wanted)) {
      return stored instanceof NumericType;
    }
    return wanted instanceof DecimalType
        ? asDecimal(stored) instanceof DecimalType
        : wanted instanceof DoubleType && isWhole(stored);
  }

  /** Writes a number, and returns false if it does not fit or may stand for several integers. */
  public static boolean put(Number number, DataType wanted, WritableColumnVector out, int index) {
    if (wanted instanceof DecimalType type) {
      BigDecimal stored =
          number instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf(number.longValue());
      BigDecimal value = stored.setScale(type.scale(), RoundingMode.DOWN);
      if (value.precision() > type.precision() || value.compareTo(stored) != 0) {
        return false;
      }
      out.putDecimal(index, Decimal.apply(value, type.precision(), type.scale()), type.precision());
      return true;
    }
    long whole = number.longValue();
    if (wanted instanceof DoubleType) {
      out.putDouble(index, (double) whole);
      return isExactly(number, whole) && isWithin(whole, DOUBLE_BOUND);
    }
    switch (wanted.defaultSize()) {
      case Long.BYTES -> out.putLong(index, whole);
      case Integer.BYTES -> out.putInt(index, (int) whole);
      case Short.BYTES -> out.putShort(index, (short) whole);
      default -> out.putByte(index, (byte) whole);
    }
    int unusedBits = Long.SIZE - wanted.defaultSize() * Byte.SIZE;
    return isExactly(number, whole) && (whole << unusedBits) >> unusedBits == whole;
  }

  /** Says what is wrong with a number that {@link #put} has refused. */
  public static String misfit(Number number, DataType wanted) {
    return "%s, which does not fit in %s; leave the column out, or give a schema with a type that holds it exactly"
        .formatted(number, wanted.catalogString());
  }

  private static boolean isExactly(Number number, long whole) {
    if (number instanceof BigDecimal decimal) {
      return decimal.compareTo(BigDecimal.valueOf(whole)) == 0;
    }
    return number instanceof Long
        || (number.doubleValue() == (double) whole
            && isWithin(whole, number instanceof Float ? FLOAT_BOUND : DOUBLE_BOUND));
  }

  private static boolean isWithin(long whole, long bound) {
    return -bound < whole && whole < bound;
  }

  private static boolean isFloating(DataType type) {
    return type instanceof FloatType || type instanceof DoubleType;
  }

  private static boolean isWhole(DataType type) {
    return asDecimal(type) instanceof DecimalType decimal && decimal.scale() == 0;
  }

  private static DataType asDecimal(DataType type) {
    Integer digits = INTEGER_DIGITS.get(type);
    return digits == null ? type : DataTypes.createDecimalType(digits, 0);
  }
}
