package io.sparkragged.udf.internal.exec.aggregate;

import io.sparkragged.bridge.internal.convert.RowBuffer;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;

/**
 * Numbers distinct keys densely from 0, comparing their bytes.
 *
 * <p>Spark's {@code BytesToBytesMap} would take a page of up to 64 MB at once, and can refuse a key
 * in the middle of a batch.
 */
final class KeyTable {
  private static final int MAX_KEY_BYTES = 1 << 29;
  private static final int MAX_KEYS = 1 << 26;
  private static final long MULTIPLIER = 0x9E37_79B9_7F4A_7C15L;

  private final RowBuffer keys = new RowBuffer();
  private final UnsafeRow stored;

  /** A key's hash in the high half and its number + 1 in the low half, or 0 for a free slot. */
  private long[] slots = new long[16];

  private int[] offsets = new int[slots.length];
  private int size;

  /** Keeps the compiler from dropping the reads. */
  @SuppressWarnings("UnusedVariable")
  private long prefetched;

  KeyTable(int fieldCount) {
    stored = new UnsafeRow(fieldCount);
  }

  int size() {
    return size;
  }

  /** Counts the copy that is made while the arrays grow. */
  long bytes() {
    return 3L * keys.size() + 18L * slots.length;
  }

  /** Tells whether another batch of keys might be more than arrays can address. */
  boolean isFull() {
    return keys.size() > MAX_KEY_BYTES || size > MAX_KEYS;
  }

  /** Returns a key, which is valid until the next call. */
  UnsafeRow key(int group) {
    return keys.point(stored, offsets[group], offsets[group + 1]);
  }

  /** Not the shuffle's hash, by which all keys of one reducer could share their low bits. */
  static int hash(UnsafeRow key) {
    long hash = 0;
    for (int at = 0; at < key.getSizeInBytes(); at += Long.BYTES) {
      hash = mix(hash, Platform.getLong(key.getBaseObject(), key.getBaseOffset() + at));
    }
    return finish(hash);
  }

  static long mix(long hash, long word) {
    long product = (hash ^ word) * MULTIPLIER;
    return product ^ (product >>> 32);
  }

  static int finish(long hash) {
    return (int) ((hash * MULTIPLIER) >>> 32);
  }

  /** Reads where keys are likely to be. In a loop that only reads, their cache misses overlap. */
  void prefetch(int[] hashes, int count) {
    long bits = 0;
    for (int row = 0; row < count; row++) {
      int group = Math.max(0, (int) slots[hashes[row] & (slots.length - 1)] - 1);
      bits ^= keys.getLong(offsets[group]);
    }
    prefetched = bits;
  }

  int groupOf(UnsafeRow key) {
    return groupOf(key, hash(key));
  }

  int groupOf(UnsafeRow key, int hash) {
    int slot = hash & (slots.length - 1);
    for (long entry = slots[slot]; entry != 0; entry = slots[slot]) {
      int group = (int) entry - 1;
      if ((int) (entry >>> 32) == hash && keys.holds(offsets[group], offsets[group + 1], key)) {
        return group;
      }
      slot = (slot + 1) & (slots.length - 1);
    }
    keys.append(key);
    offsets[++size] = keys.size();
    slots[slot] = (long) hash << 32 | size;
    if (2 * size > slots.length) {
      grow();
    }
    return size - 1;
  }

  private void grow() {
    long[] entries = slots;
    slots = new long[2 * entries.length];
    offsets = Arrays.copyOf(offsets, slots.length);
    for (long entry : entries) {
      if (entry != 0) {
        int slot = (int) (entry >>> 32) & (slots.length - 1);
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = entry;
      }
    }
  }
}
