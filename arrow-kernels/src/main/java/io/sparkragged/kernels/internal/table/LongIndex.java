package io.sparkragged.kernels.internal.table;

import java.io.Serializable;

/**
 * Numbers distinct keys from 0 in the order of their adding. It is an open-addressed hash table.
 */
final class LongIndex implements Serializable {
  static final int ABSENT = -1;

  private static final long serialVersionUID = 1L;
  private static final int MAX_KEYS = 1 << 29;

  private final long[] keys;

  /** A key's number + 1, or 0 for a free slot. At least half of them stay free. */
  private final int[] slots;

  private int size;

  LongIndex(int capacity) {
    if (capacity > MAX_KEYS) {
      throw new IllegalArgumentException(
          "a table can hold " + MAX_KEYS + " entries, not " + capacity);
    }
    keys = new long[capacity];
    slots = new int[Integer.highestOneBit(4 * Math.max(1, capacity) - 1)];
  }

  int size() {
    return size;
  }

  long key(int number) {
    return keys[number];
  }

  /** Returns a key's number, or {@link #ABSENT}. */
  int find(long key) {
    return slots[slotOf(key)] - 1;
  }

  /** Returns a key's number, which is the next one if the key is new. */
  int add(long key) {
    int slot = slotOf(key);
    if (slots[slot] == 0) {
      keys[size] = key;
      slots[slot] = ++size;
    }
    return slots[slot] - 1;
  }

  private int slotOf(long key) {
    // Two rounds of mixing, since ids often step evenly or differ only in their high bits.
    long hash = key * 0x9E3779B97F4A7C15L;
    hash = (hash ^ (hash >>> 32)) * 0x9E3779B97F4A7C15L;
    int mask = slots.length - 1;
    int slot = (int) (hash >>> 32) & mask;
    while (slots[slot] != 0 && keys[slots[slot] - 1] != key) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
