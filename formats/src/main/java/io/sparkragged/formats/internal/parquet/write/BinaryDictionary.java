package io.sparkragged.formats.internal.parquet.write;

import java.util.Arrays;

/** A dictionary of strings or byte arrays. A short value is its own key; a longer one is hashed. */
final class BinaryDictionary extends Dictionary {
  /** By id, where each entry starts. */
  private int[] starts = new int[16];

  BinaryDictionary(int maxBytes) {
    super(maxBytes);
  }

  /**
   * Estimating the distinct values would cost as much as encoding them, since both hash each one.
   */
  @Override
  boolean maySaveSpace(PageValues values) {
    return values.count() > 1;
  }

  @Override
  boolean lookUp(PageValues values, int[] ids) {
    byte[] plain = values.plain.array();
    int start = 0;
    for (int i = 0; i < values.count(); i++) {
      int end = BinaryValues.end(plain, start);
      ids[i] = idOf(plain, start, end);
      if (ids[i] < 0) {
        return false;
      }
      start = end;
    }
    return true;
  }

  private int idOf(byte[] plain, int start, int end) {
    long key = key(plain, start + Integer.BYTES, end);
    int slot = firstSlot(key, slots.length);
    for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
      if (keys[slot] == key && (key >= 0 || isEntry(slots[slot] - 1, plain, start, end))) {
        return slots[slot] - 1;
      }
    }
    if (count() == starts.length) {
      starts = Arrays.copyOf(starts, 2 * starts.length);
    }
    starts[count()] = entries.size();
    return insert(slot, key, plain, start, end - start);
  }

  private boolean isEntry(int id, byte[] plain, int start, int end) {
    byte[] known = entries.array();
    return Arrays.equals(known, starts[id], BinaryValues.end(known, starts[id]), plain, start, end);
  }

  /** Packs a value of up to seven bytes with its length. A longer value gets a negative hash. */
  private static long key(byte[] plain, int start, int end) {
    int length = end - start;
    if (length < Long.BYTES) {
      return (long) length << 56 | BinaryValues.firstWord(plain, start, length);
    }
    long hash = length * HASH_MULTIPLIER;
    for (int at = start; at < end - Long.BYTES; at += Long.BYTES) {
      hash = mix(hash ^ ByteBuilder.getLong(plain, at));
    }
    return mix(hash ^ ByteBuilder.getLong(plain, end - Long.BYTES)) | Long.MIN_VALUE;
  }

  private static long mix(long word) {
    long spread = word * HASH_MULTIPLIER;
    return spread ^ (spread >>> 32);
  }
}
