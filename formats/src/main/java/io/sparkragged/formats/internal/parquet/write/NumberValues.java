package io.sparkragged.formats.internal.parquet.write;

import org.apache.parquet.column.statistics.Statistics;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/** Numbers that Parquet stores in four or eight bytes. */
class NumberValues extends PageValues {
  /** Reads a number's bits from any kind of row or list. */
  interface Getter {
    long bits(SpecializedGetters source, int index);
  }

  private final int widthInList;
  private final int width;
  private final boolean floating;
  private final Getter getter;

  NumberValues(int widthInList, int width, boolean floating, Getter getter) {
    this.widthInList = widthInList;
    this.width = width;
    this.floating = floating;
    this.getter = getter;
  }

  /** Dates and zoned timestamps are not among these, but are {@link TimeValues}. */
  static @Nullable NumberValues ofNumbers(DataType type) {
    if (type instanceof ByteType) {
      return new NumberValues(1, 4, false, SpecializedGetters::getByte);
    } else if (type instanceof ShortType) {
      return new NumberValues(2, 4, false, SpecializedGetters::getShort);
    } else if (type instanceof IntegerType) {
      return new NumberValues(4, 4, false, SpecializedGetters::getInt);
    } else if (type instanceof LongType || type instanceof TimestampNTZType) {
      return new NumberValues(8, 8, false, SpecializedGetters::getLong);
    } else if (type instanceof FloatType) {
      return new NumberValues(4, 4, true, (from, i) -> Float.floatToRawIntBits(from.getFloat(i)));
    } else if (type instanceof DoubleType) {
      return new NumberValues(
          8, 8, true, (from, i) -> Double.doubleToRawLongBits(from.getDouble(i)));
    } else if (type instanceof DecimalType decimal
        && decimal.precision() <= Decimal.MAX_LONG_DIGITS()) {
      return new NumberValues(
          8,
          decimal.precision() <= Decimal.MAX_INT_DIGITS() ? 4 : 8,
          false,
          (from, i) -> from.getDecimal(i, decimal.precision(), decimal.scale()).toUnscaledLong());
    }
    return null;
  }

  /** The number at a position of the plain encoding, with its sign extended. */
  static long read(byte[] plain, int index, int width) {
    return width == Long.BYTES
        ? ByteBuilder.getLong(plain, index * Long.BYTES)
        : ByteBuilder.getInt(plain, index * Integer.BYTES);
  }

  @Override
  int count() {
    return plain.size() / width;
  }

  @Override
  void add(SpecializedGetters source, int index) {
    plain.add(getter.bits(source, index), width);
  }

  @Override
  void addSelected(UnsafeArrayData list, int first, long selected) {
    Object base = list.getBaseObject();
    long start = elementsOffset(list) + (long) first * widthInList;
    boolean hasGaps = (selected & (selected + 1)) != 0;
    if (widthInList == width && !hasGaps) {
      plain.addMemory(base, start, Long.bitCount(selected) * width);
      return;
    }
    byte[] target = plain.reserve((long) Long.SIZE * width);
    int end = plain.size();
    for (long rest = selected; rest != 0; rest &= rest - 1) {
      long offset = start + (long) Long.numberOfTrailingZeros(rest) * widthInList;
      long bits =
          switch (widthInList) {
            case 1 -> Platform.getByte(base, offset);
            case 2 -> Platform.getShort(base, offset);
            case 4 -> Platform.getInt(base, offset);
            default -> Platform.getLong(base, offset);
          };
      ByteBuilder.putLong(target, end, bits);
      end += width;
    }
    plain.resize(end);
  }

  @Override
  void addFields(@Nullable Object base, long[] rows, int count, int slot) {
    byte[] target = plain.reserve((long) count * width);
    long start = Platform.BYTE_ARRAY_OFFSET + (long) plain.size();
    long stride = width;
    // A slot is a whole word. The shifts extend the sign of a narrower number.
    int unused = Long.SIZE - widthInList * Byte.SIZE;
    for (int i = 0; i < count; i++) {
      Platform.putLong(
          target, start + i * stride, Platform.getLong(base, rows[i] + slot) << unused >> unused);
    }
    plain.resize(plain.size() + count * width);
  }

  @Override
  void addBoundsTo(Statistics<?> statistics) {
    if (width == Long.BYTES) {
      addWideBounds(statistics, plain.array(), count());
    } else {
      addNarrowBounds(statistics, plain.array(), count());
    }
  }

  /*
   * Flipping all but the sign bit of negative floats orders their bits as signed integers, with
   * -0.0 below 0.0 and NaN at either end. Flipping again undoes it. What NaN does to statistics
   * depends on the version of parquet-java, so it is shown every value of a page that has one.
   */

  private void addWideBounds(Statistics<?> statistics, byte[] numbers, int count) {
    long flip = floating ? Long.MAX_VALUE : 0;
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      long bits = ByteBuilder.getLong(numbers, i * Long.BYTES);
      long key = bits ^ ((bits >> 63) & flip);
      min = key < min ? key : min;
      max = key > max ? key : max;
    }
    if (!floating) {
      statistics.updateStats(min);
      statistics.updateStats(max);
      return;
    }
    double low = Double.longBitsToDouble(min ^ ((min >> 63) & flip));
    double high = Double.longBitsToDouble(max ^ ((max >> 63) & flip));
    if (Double.isNaN(low) || Double.isNaN(high)) {
      for (int i = 0; i < count; i++) {
        statistics.updateStats(
            Double.longBitsToDouble(ByteBuilder.getLong(numbers, i * Long.BYTES)));
      }
    } else {
      statistics.updateStats(low);
      statistics.updateStats(high);
    }
  }

  private void addNarrowBounds(Statistics<?> statistics, byte[] numbers, int count) {
    int flip = floating ? Integer.MAX_VALUE : 0;
    int min = Integer.MAX_VALUE;
    int max = Integer.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      int bits = ByteBuilder.getInt(numbers, i * Integer.BYTES);
      int key = bits ^ ((bits >> 31) & flip);
      min = Math.min(min, key);
      max = Math.max(max, key);
    }
    if (!floating) {
      statistics.updateStats(min);
      statistics.updateStats(max);
      return;
    }
    float low = Float.intBitsToFloat(min ^ ((min >> 31) & flip));
    float high = Float.intBitsToFloat(max ^ ((max >> 31) & flip));
    if (Float.isNaN(low) || Float.isNaN(high)) {
      for (int i = 0; i < count; i++) {
        statistics.updateStats(
            Float.intBitsToFloat(ByteBuilder.getInt(numbers, i * Integer.BYTES)));
      }
    } else {
      statistics.updateStats(low);
      statistics.updateStats(high);
    }
  }

  @Override
  Dictionary newDictionary(int maxBytes) {
    return new NumberDictionary(width, maxBytes);
  }
}
