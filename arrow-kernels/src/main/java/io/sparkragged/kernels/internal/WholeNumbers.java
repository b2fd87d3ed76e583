package io.sparkragged.kernels.internal;

import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.ElementWise;
import io.sparkragged.kernels.internal.build.LongBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.function.IntToLongFunction;

/**
 * Reads floats, doubles and decimals as the integers that they stand for.
 *
 * <pre>
 * [17850.0, NULL, -0.0]   gives [17850, NULL, 0]
 * </pre>
 *
 * <p>From 2^24 on, several integers round to one float, and from 2^53 on to one double. Such a
 * number is refused like a fraction, since it may have been another id before it was stored.
 */
public final class WholeNumbers {
  public static final long FLOAT_BOUND = 1L << 24;
  public static final long DOUBLE_BOUND = 1L << 53;

  private WholeNumbers() {}

  /** Converts one number, or throws {@link BadRow}. */
  public static long exact(String name, Number number) {
    if (number instanceof Long || number instanceof Integer) {
      return number.longValue();
    } else if (number instanceof Float || number instanceof Double) {
      return exact(name, number.doubleValue(), number instanceof Float);
    }
    BigInteger whole =
        whole(
            name,
            number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString()));
    if (whole.bitLength() >= Long.SIZE) {
      throw new BadRow(
          "%s holds %s, which does not fit into bigint; cast ids that large to strings"
              .formatted(name, whole));
    }
    return whole.longValue();
  }

  /** Converts a decimal of any size, or throws {@link BadRow}. */
  public static BigInteger whole(String name, BigDecimal number) {
    try {
      return number.toBigIntegerExact();
    } catch (ArithmeticException fraction) {
      throw notWhole(name, number.stripTrailingZeros().toPlainString());
    }
  }

  private static long exact(String name, double number, boolean isFloat) {
    long bound = isFloat ? FLOAT_BOUND : DOUBLE_BOUND;
    long whole = (long) number;
    if ((double) whole == number && -bound < whole && whole < bound) {
      return whole;
    }
    String text = isFloat ? Float.toString((float) number) : Double.toString(number);
    if (!Double.isFinite(number) || number != Math.rint(number)) {
      throw notWhole(name, text);
    }
    throw new BadRow(
        "%s holds %s, but a %s of %s or more may have lost digits; store such numbers as integers"
            .formatted(name, text, isFloat ? "float" : "double", isFloat ? "2^24" : "2^53"));
  }

  private static BadRow notWhole(String name, String number) {
    return new BadRow(name + " holds " + number + ", which is not an integer");
  }

  /** Converts the numbers inside any number of lists. */
  static ElementWise integers(String name, Column rows, Batch batch) {
    Column numbers = rows.descend(rows.depth());
    boolean isFloat = numbers.width() == Float.BYTES;
    IntToLongFunction read =
        numbers.holdsDecimals()
            ? index -> exact(name, numbers.decimal(index))
            : index -> exact(name, numbers.number(index), isFloat);
    LongBuilder integers = new LongBuilder(batch);
    return new ElementWise(
        batch,
        rows.depth(),
        integers,
        (row, from, to) -> {
          int next = integers.extend(to - from);
          for (int index = from; index < to; index++) {
            integers.set(next++, read.applyAsLong(index));
          }
        });
  }
}
