package io.sparkragged.kernels.internal;

import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.memory.Column;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.function.IntPredicate;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Lists of times, which are numbers, dates in days or timestamps in microseconds. */
public final class Times {
  private static final long MICROSECONDS_A_DAY = 86_400_000_000L;

  /** The largest unsigned long, which no two whole times are further apart than. */
  private static final BigDecimal WIDEST_GAP = new BigDecimal(Long.toUnsignedString(-1));

  private final Column lists;
  private final Column times;
  private final ArrowType type;
  private final boolean isDate;
  private final boolean isWhole;

  public Times(FieldVector vector) {
    lists = new Column(vector);
    times = lists.elements();
    type = times.field().getType();
    isDate = type instanceof ArrowType.Date date && date.getUnit() == DateUnit.DAY;
    isWhole =
        times.holdsIntegers()
            || isDate
            || (type instanceof ArrowType.Timestamp stamp
                && stamp.getUnit() == TimeUnit.MICROSECOND);
    if (!isWhole && !isNumber(times)) {
      throw new IllegalArgumentException(
          "times must hold numbers, dates in days or timestamps in microseconds, not " + type);
    }
  }

  /** Opens a vector of gaps. Beside dates and timestamps, they count microseconds. */
  public static Column gaps(FieldVector vector) {
    Column gaps = new Column(vector);
    if (!isNumber(gaps)) {
      throw new IllegalArgumentException("gap must be numbers, not " + vector.getField());
    }
    return gaps;
  }

  /** Checks that a gap is positive. That of an interval counts microseconds. */
  public static void checkGap(Number gap, boolean isInterval) {
    if (!(gap.doubleValue() > 0)) {
      String text =
          isInterval && gap instanceof Long micros
              ? BigDecimal.valueOf(micros, 6).stripTrailingZeros().toPlainString() + " seconds"
              : gap.toString();
      throw new BadRow("gap is " + text + " but must be above 0");
    }
  }

  public boolean isNull(int row) {
    return lists.isNull(row);
  }

  /**
   * Checks that a row has {@code count} times that never descend, and returns the first's index.
   */
  public int check(int row, int count) {
    Checks.sameCount("values", count, "times", lists.length(row));
    int first = lists.start(row);
    int end = first + count;
    if (times.hasNulls(first, end) || times.holdsFloatingPoint()) {
      for (int i = first; i < end; i++) {
        if (times.isNull(i) || (times.holdsFloatingPoint() && Double.isNaN(times.number(i)))) {
          throw new BadRow(
              "times[%s] is %s but must be a time"
                  .formatted(i - first, times.isNull(i) ? "NULL" : "NaN"));
        }
      }
    }
    int next = first + 1;
    while (next < end && !isBefore(next, next - 1)) {
      next++;
    }
    if (next < end) {
      throw new BadRow(
          "times[%s] is %s but must be at least %s, the time before it"
              .formatted(next - first, spell(next), spell(next - 1)));
    }
    return first;
  }

  public boolean isBefore(int index, int other) {
    if (isWhole) {
      return times.integer(index) < times.integer(other);
    }
    return times.holdsDecimals()
        ? times.decimal(index).compareTo(times.decimal(other)) < 0
        : times.number(index) < times.number(other);
  }

  /** Returns a test of whether a time lies more than a row's gap after the time before it. */
  public IntPredicate followsGap(Column gaps, int row) {
    Number gap = number(gaps, row);
    checkGap(gap, isDate || type instanceof ArrowType.Timestamp);
    if (isWhole) {
      long whole =
          gap instanceof Long
              ? gap.longValue()
              : exact(gap).min(WIDEST_GAP).setScale(0, RoundingMode.FLOOR).longValue();
      long most = isDate ? Long.divideUnsigned(whole, MICROSECONDS_A_DAY) : whole;
      return i -> Long.compareUnsigned(times.integer(i) - times.integer(i - 1), most) > 0;
    } else if (times.holdsDecimals()) {
      BigDecimal most = exact(gap);
      return i -> times.decimal(i).subtract(times.decimal(i - 1)).compareTo(most) > 0;
    }
    double most = gap.doubleValue();
    return i -> times.number(i) - times.number(i - 1) > most;
  }

  private Object spell(int index) {
    if (isDate) {
      return LocalDate.ofEpochDay(times.integer(index));
    } else if (type instanceof ArrowType.Timestamp stamp) {
      Instant moment = Instant.EPOCH.plus(times.integer(index), ChronoUnit.MICROS);
      return stamp.getTimezone() == null ? LocalDateTime.ofInstant(moment, ZoneOffset.UTC) : moment;
    }
    return number(times, index);
  }

  private static boolean isNumber(Column column) {
    return column.holdsIntegers() || column.holdsFloatingPoint() || column.holdsDecimals();
  }

  private static Number number(Column numbers, int index) {
    if (numbers.holdsDecimals()) {
      return numbers.decimal(index);
    } else if (numbers.holdsIntegers()) {
      return numbers.integer(index);
    } else if (numbers.width() == Float.BYTES) {
      return (float) numbers.number(index);
    }
    return numbers.number(index);
  }

  /** A float or a double is the decimal that it prints as. */
  private static BigDecimal exact(Number gap) {
    return Double.isInfinite(gap.doubleValue())
        ? BigDecimal.valueOf(Double.MAX_VALUE)
        : new BigDecimal(gap.toString());
  }
}
