package io.sparkragged.formats.internal.text.values;

import io.sparkragged.formats.internal.text.TextException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** Converts a parsed value to a Spark type, unless that would change the value. */
public final class Conversions {
  private static final int CHARACTERS_OF_ANY_LONG = 18;
  private static final int EXACT_FLOATS = 1 << 24;
  private static final Pattern LONG_WHOLE = Pattern.compile("[-+]?\\d{16,}(\\.0*)?");

  private Conversions() {}

  public static boolean isDateTime(DataType type) {
    return type instanceof DateType
        || type instanceof TimestampType
        || type instanceof TimestampNTZType;
  }

  public static boolean isFloating(DataType type) {
    return type instanceof DoubleType || type instanceof FloatType;
  }

  /** Converts a result of {@link ValueParser#read}; null if it does not fit. */
  public static @Nullable Object convert(Object read, DataType type, ZoneId zone) {
    if (read instanceof String number) {
      try {
        return number(number, type);
      } catch (ArithmeticException | NumberFormatException doesNotFit) {
        return null;
      }
    }
    if (!(read instanceof Temporal dateTime)) {
      return read;
    } else if (lossOf(dateTime, type, zone).isPresent()) {
      return null;
    } else if (type instanceof DateType) {
      return local(dateTime, zone).toLocalDate();
    } else if (type instanceof TimestampType) {
      return dateTime instanceof Instant
          ? dateTime
          : local(dateTime, zone).atZone(zone).toInstant();
    }
    return local(dateTime, zone);
  }

  /** The error for text that cannot be read, or that {@link #convert} refuses. */
  public static TextException misfit(
      String column, String text, @Nullable Object read, DataType type, ZoneId zone) {
    Optional<String> loss =
        read instanceof Temporal dateTime ? lossOf(dateTime, type, zone) : Optional.empty();
    return TextException.ofOneValue(
        "In the column '%s', the value %s does not fit the type %s%s"
            .formatted(
                column,
                TextException.quote(text),
                type.simpleString(),
                loss.orElse(
                    "; mend it, give another type with --schema, or name it with --read-option nullValue=TEXT")));
  }

  /** Whether a double would change a whole number, which may be written as in {@code 12.0}. */
  public static boolean isRoundedByDouble(String canonical) {
    return canonical.length() > Numbers.EXACT_DIGITS
        && LONG_WHOLE.matcher(canonical).matches()
        && !keepsWhole(canonical, Double.valueOf(canonical));
  }

  /** Whether a float or a double equals a whole number, exactly or as it is printed. */
  private static boolean keepsWhole(String whole, Number floating) {
    BigDecimal exact = new BigDecimal(whole);
    return Double.isFinite(floating.doubleValue())
        && (exact.compareTo(new BigDecimal(floating.doubleValue())) == 0
            || exact.compareTo(new BigDecimal(floating.toString())) == 0);
  }

  /** What the type would lose of a date or time, and the remedy, as the end of a sentence. */
  private static Optional<String> lossOf(Temporal dateTime, DataType type, ZoneId zone) {
    LocalDateTime local = local(dateTime, zone);
    if (type instanceof DateType) {
      return Optional.of(", as it has a time of day; give it the type timestamp in --schema")
          .filter(loss -> !local.toLocalTime().equals(LocalTime.MIDNIGHT));
    } else if (local.get(ChronoField.NANO_OF_SECOND) % 1000 != 0) {
      return Optional.of(
          ", as it is finer than a microsecond; --read-option truncateTimes=true rounds it down");
    }
    boolean moves =
        type instanceof TimestampType
            ? dateTime instanceof LocalDateTime
                && !local.atZone(zone).toLocalDateTime().equals(local)
            : dateTime instanceof Instant && !local.atZone(zone).toInstant().equals(dateTime);
    return moves
        ? Optional.of(
            ", as the clocks of %s change at that time; give its zone, as in --read-option timeZone=UTC"
                .formatted(zone))
        : Optional.empty();
  }

  private static LocalDateTime local(Temporal dateTime, ZoneId zone) {
    if (dateTime instanceof Instant instant) {
      return LocalDateTime.ofInstant(instant, zone);
    }
    return dateTime instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) dateTime;
  }

  private static @Nullable Number unlessOverflown(String text, Number value) {
    return Double.isInfinite(value.doubleValue()) && !text.endsWith("Infinity") ? null : value;
  }

  private static @Nullable Object number(String text, DataType type) {
    if (type instanceof DoubleType) {
      return isRoundedByDouble(text) ? null : unlessOverflown(text, Double.valueOf(text));
    }
    if (type instanceof FloatType) {
      float value = Float.parseFloat(text);
      boolean rounded =
          Math.abs(value) >= EXACT_FLOATS && Numbers.isWhole(text) && !keepsWhole(text, value);
      return rounded ? null : unlessOverflown(text, value);
    }
    if (type instanceof LongType
        && text.length() <= CHARACTERS_OF_ANY_LONG
        && Numbers.isWhole(text)) {
      return Long.valueOf(text);
    }
    BigDecimal exact = new BigDecimal(text);
    if (type instanceof DecimalType decimal) {
      BigDecimal scaled = exact.setScale(decimal.scale(), RoundingMode.UNNECESSARY);
      return scaled.precision() <= decimal.precision() ? scaled : null;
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
