package io.sparkragged.kernels.internal.memory;

/** Arrow's bitmaps, a word at a time. */
public final class Bits {
  private Bits() {}

  public static boolean get(long bitmap, int index) {
    return ((Memory.getByte(bitmap + (index >>> 3)) >> (index & 7)) & 1) != 0;
  }

  public static void set(long bitmap, int index, boolean value) {
    long address = bitmap + (index >>> 3);
    int bit = 1 << (index & 7);
    Memory.putByte(address, (byte) ((Memory.getByte(address) & ~bit) | (value ? bit : 0)));
  }

  /** Returns a word whose lowest {@code count} bits, 1 to 64 of them, are set. */
  public static long lowest(int count) {
    return -1L >>> -count;
  }

  /** Returns the {@code count} bits, 1 to 64 of them, that start at {@code index}. */
  public static long read(long bitmap, int index, int count) {
    // An aligned word never crosses a page, so this is safe at the very end of a foreign buffer.
    long address = bitmap + (index >>> 3);
    long aligned = address & ~7L;
    int shift = (int) (address & 7) * 8 + (index & 7);
    long word = Memory.getLong(aligned) >>> shift;
    if (shift + count > Long.SIZE) {
      word |= Memory.getLong(aligned + 8) << -shift;
    }
    return word & lowest(count);
  }

  /**
   * Writes the lowest {@code count} bits of {@code word}, 1 to 64 of them, at {@code index}, and
   * may overwrite any later bit. The bitmap must have a spare word at its end.
   */
  public static void append(long bitmap, int index, long word, int count) {
    long address = bitmap + ((long) (index >>> 6) << 3);
    int shift = index & 63;
    Memory.putLong(address, (Memory.getLong(address) & ~(-1L << shift)) | (word << shift));
    if (shift + count > Long.SIZE) {
      Memory.putLong(address + 8, word >>> -shift);
    }
  }

  /** Like {@link #append}, for any number of equal bits. */
  public static void appendRepeated(long bitmap, int index, boolean value, int count) {
    long word = value ? -1L : 0L;
    append(bitmap, index, word, Long.SIZE);
    long last = ((long) index + count) >>> 6;
    for (long next = (index >>> 6) + 1L; next <= last; next++) {
      Memory.putLong(bitmap + (next << 3), word);
    }
  }

  static boolean allSet(long bitmap, int from, int to) {
    long index = from;
    if (from % Long.SIZE == 0) {
      for (; to - index >= 4 * Long.SIZE; index += 4 * Long.SIZE) {
        long at = bitmap + (index >>> 3);
        long first = Memory.getLong(at) & Memory.getLong(at + 8);
        if ((first & Memory.getLong(at + 16) & Memory.getLong(at + 24)) != -1) {
          return false;
        }
      }
    }
    for (; index < to; index += Long.SIZE) {
      int count = (int) Math.min(Long.SIZE, to - index);
      if (read(bitmap, (int) index, count) != lowest(count)) {
        return false;
      }
    }
    return true;
  }
}
