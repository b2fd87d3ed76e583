package io.sparkragged.internal.text;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** Gives a parsed value the class that Spark takes for a type, unless that would change it. */
final class Values {
  private static final int CHARACTERS_OF_ANY_LONG = 18;

  private Values() {}

  static boolean isFloating(DataType type) {
    return type instanceof DoubleType || type instanceof FloatType;
  }

  /** Converts a result of {@link Spellings#read}; null if it does not fit. */
  static @Nullable Object convert(Object read, DataType type, ZoneId zone) {
    if (read instanceof String number) {
      try {
        return number(number, type);
      } catch (ArithmeticException | NumberFormatException doesNotFit) {
        return null;
      }
    }
    if (read instanceof Instant instant) {
      return type instanceof TimestampType
          ? instant
          : moment(LocalDateTime.ofInstant(instant, zone), type, zone);
    }
    if (read instanceof LocalDate date) {
      return moment(date.atStartOfDay(), type, zone);
    }
    return read instanceof LocalDateTime local ? moment(local, type, zone) : read;
  }

  private static Object moment(LocalDateTime local, DataType type, ZoneId zone) {
    if (type instanceof DateType) {
      return local.toLocalDate();
    }
    return type instanceof TimestampType ? local.atZone(zone).toInstant() : local;
  }

  private static @Nullable Object number(String text, DataType type) {
    if (type instanceof DoubleType) {
      return Double.valueOf(text);
    }
    if (type instanceof FloatType) {
      float value = Float.parseFloat(text);
      return Float.isInfinite(value) && !text.endsWith("Infinity") ? null : value;
    }
    if (type instanceof LongType
        && text.length() <= CHARACTERS_OF_ANY_LONG
        && Numbers.isWhole(text)) {
      return Long.valueOf(text);
    }
    BigDecimal exact = new BigDecimal(text);
    if (type instanceof DecimalType decimal) {
      BigDecimal rounded = exact.setScale(decimal.scale(), RoundingMode.HALF_UP);
      return rounded.precision() <= decimal.precision() ? rounded : null;
    }
    if (type instanceof LongType) {
      return exact.longValueExact();
    }
    if (type instanceof IntegerType) {
      return exact.intValueExact();
    }
    if (type instanceof ShortType) {
      return exact.shortValueExact();
    }
    return exact.byteValueExact();
  }
}
