package io.sparkragged.internal.frame;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;

/**
 * A distance between two times.
 *
 * @param amount a plain number, or the seconds of a duration
 */
public record TimeSpan(BigDecimal amount, boolean isDuration) {
  private static final int MICROSECOND_DIGITS = 6;
  private static final int NANOSECOND_DIGITS = 9;
  private static final BigDecimal SECONDS_OF_DAY = BigDecimal.valueOf(24 * 60 * 60);

  public static TimeSpan of(Duration duration, Checks checks) {
    if (duration.isNegative()) {
      throw checks.refusal("within is " + duration + " but must not be negative");
    }
    BigDecimal fraction = BigDecimal.valueOf(duration.toNanosPart(), NANOSECOND_DIGITS);
    return new TimeSpan(BigDecimal.valueOf(duration.toSeconds()).add(fraction), true);
  }

  public static TimeSpan of(Number number, Checks checks) {
    checks.requireFiniteAndNotNegative("within", number.doubleValue());
    return new TimeSpan(new BigDecimal(number.toString()), false);
  }

  /** Returns the distance in the units in which Spark stores a column's times. */
  public BigDecimal inUnitsOf(TypedColumn time, Checks checks) {
    DataType type = time.type();
    if (isDuration && type instanceof DateType) {
      // No duration is so near to whole days that this precision would round it to them.
      return amount.divide(SECONDS_OF_DAY, MathContext.DECIMAL128);
    } else if (isDuration && CommonTypes.isDateOrTimestamp(type)) {
      return amount.scaleByPowerOfTen(MICROSECOND_DIGITS);
    } else if (!isDuration && type instanceof NumericType) {
      return type instanceof DecimalType decimal
          ? amount.scaleByPowerOfTen(decimal.scale())
          : amount;
    }
    String remedy =
        type instanceof NumericType
            ? "give a number in the column's own unit"
            : CommonTypes.isDateOrTimestamp(type)
                ? "give a duration, such as 7 days"
                : "cast it to a timestamp or a number";
    throw checks.refusal(
        "within is a %s, but the time '%s' has the type %s; %s"
            .formatted(
                isDuration ? "duration" : "number", time.name(), type.catalogString(), remedy));
  }
}
