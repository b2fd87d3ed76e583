package io.sparkragged.bridge.internal.convert;

import io.sparkragged.kernels.internal.memory.Memory;
import io.sparkragged.kernels.internal.memory.Storage;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;

/** Appends decimals as Arrow's 128-bit unscaled integers. */
final class DecimalAppender extends Appender {
  private final int precision;
  private final int scale;

  DecimalAppender(DecimalType type, Storage storage) {
    super(storage);
    precision = type.precision();
    scale = type.scale();
  }

  @Override
  void putValue(SpecializedGetters source, int ordinal) {
    Decimal value = source.getDecimal(ordinal, precision, scale);
    long low;
    long high;
    if (precision <= Decimal.MAX_LONG_DIGITS() && value.scale() == scale) {
      low = value.toUnscaledLong();
      high = low >> 63;
    } else {
      BigInteger unscaled =
          value.toJavaBigDecimal().setScale(scale, RoundingMode.HALF_UP).unscaledValue();
      low = unscaled.longValue();
      high = unscaled.shiftRight(Long.SIZE).longValue();
    }
    Memory.putLong(storage.dataAddress() + 16L * size, low);
    Memory.putLong(storage.dataAddress() + 16L * size + 8, high);
  }
}
