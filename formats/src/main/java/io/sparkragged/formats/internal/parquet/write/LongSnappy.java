package io.sparkragged.formats.internal.parquet.write;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Writes Snappy's instructions for 64-bit integers, a whole value at a step.
 *
 * <p>Ids, counts and times differ in a few low bytes and share the rest with a recent value. The
 * library finds that out a byte at a time, and mispredicts a branch or two for each value. Knowing
 * where the values start gives about the same size in a fraction of the time:
 *
 * <pre>
 * 9a 1c 07 00 00 00 00 00   gives   literal 9a 1c, then copy 6 bytes of the last value with 07
 * </pre>
 *
 * <p>A whole job that reverses or fills lists of ids takes 1.25 to 1.29 times as long with the
 * library alone, in an interleaved run.
 */
final class LongSnappy {
  /** A copy of fewer than four bytes saves nothing. */
  static final int MAX_LOW_BYTES = 4;

  /** Distances count values, and stay within the 64 KiB that a three-byte copy reaches. */
  private static final int DISTANCES = 1 << 13;

  private static final int SHORT_DISTANCES = 1 << 8;
  private static final int MAX_COPY_VALUES = 8;
  private static final int TABLE_BITS = 12;

  /** How many values are matched before any is written. Two small loops beat one large one. */
  private static final int BLOCK = 1024;

  /** By distance, the shortest instruction that copies four bytes. It can be raised to eleven. */
  private static final int[] COPY_FOUR =
      IntStream.range(0, DISTANCES)
          .map(
              distance -> {
                int bytes = distance * Long.BYTES;
                return distance < SHORT_DISTANCES
                    ? 1 | (bytes >>> 8) << 5 | (bytes & 0xFF) << 8
                    : longCopy(4, distance);
              })
          .toArray();

  /** By the hash of its high bytes, the index of the latest value. */
  private final int[] latest = new int[1 << TABLE_BITS];

  /** For each value of a block, how far back its likely match is, or 0 if it has none. */
  private final int[] distances = new int[BLOCK];

  /**
   * Adds instructions for the bytes from {@code start} to {@code end}, both multiples of eight.
   *
   * @param lowBytes how many bytes of a value are expected to be new, from 1 to 4
   */
  void encode(byte[] values, int start, int end, int lowBytes, ByteBuilder target) {
    target.reserve((end - start) / Long.BYTES * (1L + Long.BYTES));
    Arrays.fill(latest, start / Long.BYTES);
    long highMask = -1L << (lowBytes * Byte.SIZE);
    for (int first = start / Long.BYTES; first < end / Long.BYTES; first += BLOCK) {
      int count = Math.min(BLOCK, end / Long.BYTES - first);
      findMatches(values, first, count, highMask);
      target.resize(write(values, first, count, lowBytes, target.array(), target.size()));
    }
  }

  private void findMatches(byte[] values, int first, int count, long highMask) {
    int[] table = latest;
    int[] found = distances;
    for (int i = 0; i < count; i++) {
      long high = value(values, first + i) & highMask;
      int slot = (int) ((high * Dictionary.HASH_MULTIPLIER) >>> (Long.SIZE - TABLE_BITS));
      int distance = first + i - table[slot];
      found[i] = distance < DISTANCES ? distance : 0;
      table[slot] = first + i;
    }
  }

  private int write(byte[] values, int first, int count, int lowBytes, byte[] out, int from) {
    int[] found = distances;
    long lowMask = (1L << (lowBytes * Byte.SIZE)) - 1;
    long afterLiteral = (lowMask + 1) << Byte.SIZE;
    long lengths = literalTag(lowBytes) + ((4 - lowBytes) << 2) * afterLiteral;
    int written = from;
    for (int i = 0; i < count; i++) {
      int distance = found[i];
      int copy = COPY_FOUR[distance];
      long value = value(values, first + i);
      long difference = value ^ value(values, first + i - distance);
      if (difference > 0 && difference <= lowMask) {
        ByteBuilder.putLong(out, written, lengths + ((value & lowMask) << 8) + copy * afterLiteral);
        written += 1 + lowBytes + size(copy);
      } else if (difference != 0 || distance == 0) {
        out[written] = literalTag(Long.BYTES);
        ByteBuilder.putLong(out, written + 1, value);
        written += 1 + Long.BYTES;
      } else {
        int repeats = repeats(values, first + i, distance, Math.min(MAX_COPY_VALUES, count - i));
        copy = repeats == 1 ? copy + (4 << 2) : longCopy(repeats * Long.BYTES, distance);
        ByteBuilder.putInt(out, written, copy);
        written += size(copy);
        i += repeats - 1;
      }
    }
    return written;
  }

  /** How many values from an index on equal those a distance back, given that the first does. */
  private static int repeats(byte[] values, int index, int distance, int most) {
    int count = 1;
    while (count < most
        && value(values, index + count) == value(values, index + count - distance)) {
      count++;
    }
    return count;
  }

  private static long value(byte[] values, int index) {
    return ByteBuilder.getLong(values, index * Long.BYTES);
  }

  private static byte literalTag(int bytes) {
    return (byte) ((bytes - 1) << 2);
  }

  private static int longCopy(int bytes, int distance) {
    return 2 | (bytes - 1) << 2 | (distance * Long.BYTES) << 8;
  }

  /** A copy's two lowest bits are 1 if it takes two bytes, and 2 if it takes three. */
  private static int size(int copy) {
    return 1 + (copy & 3);
  }
}
