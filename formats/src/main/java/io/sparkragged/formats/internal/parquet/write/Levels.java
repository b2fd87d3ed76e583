package io.sparkragged.formats.internal.parquet.write;

import java.util.Arrays;
import org.apache.parquet.bytes.BytesUtils;

/**
 * A page's repetition or definition levels, a byte each.
 *
 * <p>Nearly all levels in a list are the highest, so the buffer is filled with that beforehand.
 * Adding a list then only advances the count and sets the levels that differ.
 */
final class Levels implements RleEncodable {
  private static final long EVERY_BYTE = 0x0101010101010101L;

  private final byte highest;
  private final int bits;
  private byte[] levels = {};
  private int count;

  Levels(int highest) {
    this.highest = (byte) highest;
    bits = BytesUtils.getWidthFromMaxInt(highest);
  }

  int count() {
    return count;
  }

  /** Adds a run of the highest level, and returns where it starts. */
  int addHighest(int length) {
    int start = count;
    if ((long) start + length + GROUP > levels.length) {
      grow((long) start + length);
    }
    count += length;
    return start;
  }

  private void grow(long needed) {
    int filled = levels.length;
    long capacity = Math.max(ByteBuilder.checkSize(needed), Math.min(filled * 3L / 2, 1 << 30));
    levels = Arrays.copyOf(levels, (int) capacity + GROUP);
    Arrays.fill(levels, filled, levels.length, highest);
  }

  void set(int position, int level) {
    levels[position] = (byte) level;
  }

  void clear() {
    Arrays.fill(levels, 0, count, highest);
    count = 0;
  }

  /** Writes the levels after their size in bytes, or nothing if only one level is possible. */
  void encodeTo(ByteBuilder page) {
    if (bits > 0) {
      int start = page.size();
      page.add(0, Integer.BYTES);
      RleEncodable.encode(this, count, bits, page);
      ByteBuilder.putInt(page.array(), start, page.size() - start - Integer.BYTES);
    }
  }

  @Override
  public int get(int position) {
    return Byte.toUnsignedInt(levels[position]);
  }

  @Override
  public boolean isUniform(int position) {
    return ByteBuilder.getLong(levels, position) == get(position) * EVERY_BYTE;
  }

  @Override
  public int endOfRun(int position, int limit) {
    long repeated = get(position) * EVERY_BYTE;
    for (int next = position + GROUP; next < limit; next += GROUP) {
      long difference = ByteBuilder.getLong(levels, next) ^ repeated;
      if (difference != 0) {
        return Math.min(limit, next + Long.numberOfTrailingZeros(difference) / Byte.SIZE);
      }
    }
    return limit;
  }

  @Override
  public void pack(int position, byte[] target, int targetPosition) {
    ByteBuilder.putLong(
        target,
        targetPosition,
        RleEncodable.packBytes(ByteBuilder.getLong(levels, position), bits));
  }
}
