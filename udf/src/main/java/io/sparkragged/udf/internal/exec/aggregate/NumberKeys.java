package io.sparkragged.udf.internal.exec.aggregate;

/**
 * The groups of keys that are one number, in front of a {@link KeyTable}. Finding one here takes
 * one read of memory, where making a row of the key and comparing its bytes takes three.
 */
final class NumberKeys {
  static final int UNKNOWN = -1;

  /** Pairs of a key and its group + 1, which is 0 in a free slot. */
  private long[] slots = new long[32];

  private int size;

  /** Counts the copy that is made while the array grows. */
  long bytes() {
    return 12L * slots.length;
  }

  int groupOf(long key) {
    return (int) slots[find(key) + 1] - 1;
  }

  void put(long key, int group) {
    int slot = find(key);
    size += slots[slot + 1] == 0 ? 1 : 0;
    slots[slot] = key;
    slots[slot + 1] = group + 1L;
    if (4L * size > slots.length) {
      long[] pairs = slots;
      slots = new long[2 * pairs.length];
      size = 0;
      for (int pair = 0; pair < pairs.length; pair += 2) {
        if (pairs[pair + 1] != 0) {
          put(pairs[pair], (int) pairs[pair + 1] - 1);
        }
      }
    }
  }

  private int find(long key) {
    int mask = slots.length - 2;
    int slot = KeyTable.finish(KeyTable.mix(0, key)) & mask;
    while (slots[slot] != key && slots[slot + 1] != 0) {
      slot = (slot + 2) & mask;
    }
    return slot;
  }
}
