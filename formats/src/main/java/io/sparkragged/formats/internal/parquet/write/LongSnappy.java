package io.sparkragged.formats.internal.parquet.write;

import java.util.Arrays;

/**
 * Writes Snappy's instructions for 64-bit integers, a whole value at a step.
 *
 * <p>Ids, counts and times differ in a few low bytes and share the rest with a recent value. The
 * library finds that out a byte at a time, and mispredicts a branch or two for each value. Knowing
 * where the values start gives about the same size several times sooner:
 *
 * <pre>
 * 9a 1c 07 00 00 00 00 00   gives   literal 9a 1c, then copy 6 bytes of the last value with 07
 * </pre>
 */
final class LongSnappy {
  /** A copy of fewer than four bytes saves nothing. */
  static final int MAX_LOW_BYTES = 4;

  private static final int MAX_DISTANCE = 0xFFFF;
  private static final int MAX_COPY = 64;
  private static final int MAX_SHORT_DISTANCE = 0x7FF;
  private static final int MAX_SHORT_COPY = 11;
  private static final int TABLE_BITS = 12;

  /** By the hash of its high bytes, where the latest value starts. */
  private final int[] latest = new int[1 << TABLE_BITS];

  /**
   * Adds instructions for the values from {@code start} to {@code end}.
   *
   * @param lowBytes how many bytes of a value are expected to be new, from 1 to 4
   */
  void encode(byte[] values, int start, int end, int lowBytes, Bytes target) {
    byte[] out = target.reserve((end - start) / Long.BYTES * (1L + Long.BYTES));
    int written = target.size();
    int lowBits = lowBytes * Byte.SIZE;
    Arrays.fill(latest, start);
    int at = start;
    while (at < end) {
      long value = Bytes.getLong(values, at);
      int slot = (int) (((value >>> lowBits) * Dictionary.SPREAD) >>> (Long.SIZE - TABLE_BITS));
      int earlier = latest[slot];
      latest[slot] = at;
      int distance = at - earlier;
      long difference = value ^ Bytes.getLong(values, earlier);
      int length = Long.BYTES;
      if (distance == 0 || distance > MAX_DISTANCE || difference >>> lowBits != 0) {
        written = literal(value, Long.BYTES, out, written);
      } else if (difference != 0) {
        written = literal(value, lowBytes, out, written);
        written = copy(Long.BYTES - lowBytes, distance, out, written);
      } else {
        int longest = Math.min(MAX_COPY, end - at);
        while (length < longest
            && Bytes.getLong(values, at + length) == Bytes.getLong(values, earlier + length)) {
          length += Long.BYTES;
        }
        written = copy(length, distance, out, written);
      }
      at += length;
    }
    target.resize(written);
  }

  private static int literal(long value, int length, byte[] out, int at) {
    out[at] = (byte) ((length - 1) << 2);
    Bytes.putLong(out, at + 1, value);
    return at + 1 + length;
  }

  /** Picks between the two-byte and the three-byte form without a branch. */
  private static int copy(int length, int distance, byte[] out, int at) {
    int shortForm = 1 | (length - 4) << 2 | (distance >>> 8) << 5 | (distance & 0xFF) << 8;
    int longForm = 2 | (length - 1) << 2 | distance << 8;
    int isLong = ((MAX_SHORT_DISTANCE - distance) | (MAX_SHORT_COPY - length)) >> 31;
    Bytes.putInt(out, at, (longForm & isLong) | (shortForm & ~isLong));
    return at + 2 - isLong;
  }
}
