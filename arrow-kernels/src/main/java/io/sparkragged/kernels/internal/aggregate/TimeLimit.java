package io.sparkragged.kernels.internal.aggregate;

import io.sparkragged.kernels.internal.memory.Storage;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.apache.arrow.vector.FloatingPointVector;

/**
 * Tells whether an event's time is near enough to a row's. It takes the positions of their {@link
 * OrderedBytes}, after the byte that says that they are not NULL. Whole numbers, dates, timestamps
 * and decimals are compared exactly, and their distance cannot overflow.
 */
interface TimeLimit {
  boolean admits(byte[] event, int eventTime, byte[] row, int rowTime);

  static TimeLimit of(BigDecimal within, boolean ahead, Storage type) {
    int width = type.width();
    if (type.vector() instanceof FloatingPointVector) {
      double distance = within.doubleValue();
      return (event, time, row, at) ->
          ahead
              ? floating(event, time, width) < floating(row, at, width) + distance
              : floating(event, time, width) >= floating(row, at, width) - distance;
    }
    BigInteger steps =
        ahead
            ? within.setScale(0, RoundingMode.CEILING).toBigInteger().subtract(BigInteger.ONE)
            : within.toBigInteger();
    if (width > Long.BYTES || steps.signum() < 0 || steps.bitLength() > Long.SIZE) {
      return (event, time, row, at) ->
          new BigInteger(1, event, time, width)
                  .subtract(new BigInteger(1, row, at, width))
                  .abs()
                  .compareTo(steps)
              <= 0;
    }
    long most = steps.longValue();
    return (event, time, row, at) -> {
      long difference = unsigned(event, time, width) - unsigned(row, at, width);
      return Long.compareUnsigned(ahead ? difference : -difference, most) <= 0;
    };
  }

  private static long unsigned(byte[] page, int position, int width) {
    return (long) OrderedBytes.WORDS.get(page, position) >>> (Long.SIZE - Byte.SIZE * width);
  }

  private static double floating(byte[] page, int position, int width) {
    long bits =
        OrderedBytes.flipNegative((long) OrderedBytes.WORDS.get(page, position) ^ Long.MIN_VALUE);
    return width == Float.BYTES
        ? Float.intBitsToFloat((int) (bits >>> Integer.SIZE))
        : Double.longBitsToDouble(bits);
  }
}
