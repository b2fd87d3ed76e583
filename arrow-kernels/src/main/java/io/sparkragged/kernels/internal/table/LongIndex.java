package io.sparkragged.kernels.internal.table;

import java.io.Serializable;
import java.util.Arrays;

/**
 * Numbers distinct keys from 0 in the order of their adding. It is an open-addressed hash table.
 */
final class LongIndex implements Serializable {
  static final int ABSENT = -1;

  private static final long serialVersionUID = 1L;
  private static final int MAX_KEYS = 1 << 29;

  private long[] keys;

  /** A key's number + 1, or 0 for a free slot. At least half of them stay free. */
  private int[] slots;

  private int size;

  /** It grows past the capacity if it must. */
  LongIndex(int capacity) {
    slots = newSlots(capacity);
    keys = new long[capacity];
  }

  /** Returns twice as many slots as keys or more, as a power of two. */
  static int[] newSlots(int keys) {
    if (keys > MAX_KEYS) {
      throw new IllegalArgumentException("a table can hold " + MAX_KEYS + " entries, not " + keys);
    }
    return new int[Integer.highestOneBit(4 * Math.max(1, keys) - 1)];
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
      if (size == keys.length) {
        grow();
        slot = slotOf(key);
      }
      keys[size] = key;
      slots[slot] = ++size;
    }
    return slots[slot] - 1;
  }

  private void grow() {
    int capacity = Math.max(1, 2 * size);
    slots = newSlots(capacity);
    keys = Arrays.copyOf(keys, capacity);
    for (int number = 0; number < size; number++) {
      slots[slotOf(keys[number])] = number + 1;
    }
  }

  /** Mixes in two rounds, since ids often step evenly or differ only in their high bits. */
  static int hash(long key) {
    long mixed = key * 0x9E3779B97F4A7C15L;
    return (int) (((mixed ^ (mixed >>> 32)) * 0x9E3779B97F4A7C15L) >>> 32);
  }

  private int slotOf(long key) {
    int mask = slots.length - 1;
    int slot = hash(key) & mask;
    while (slots[slot] != 0 && keys[slots[slot] - 1] != key) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
