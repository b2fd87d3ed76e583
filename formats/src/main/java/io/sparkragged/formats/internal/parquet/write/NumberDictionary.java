package io.sparkragged.formats.internal.parquet.write;

/** A dictionary keyed by the numbers' bits, so that -0.0 and 0.0 stay apart. */
final class NumberDictionary extends Dictionary {
  private static final int MAX_SKETCH_WORDS = 1 << 16;

  private final int width;

  NumberDictionary(int width, int maxBytes) {
    super(maxBytes);
    this.width = width;
  }

  /** Sets one bit for each value's hash. That can only undercount the distinct values. */
  @Override
  boolean maySaveSpace(PageValues values) {
    int count = values.count();
    byte[] numbers = values.plain.array();
    long[] sketch = new long[Math.min(Integer.highestOneBit(count / 4 + 1), MAX_SKETCH_WORDS)];
    for (int i = 0; i < count; i++) {
      int bit = firstSlot(NumberValues.read(numbers, i, width), sketch.length * Long.SIZE);
      sketch[bit >>> 6] |= 1L << bit;
    }
    int distinct = 0;
    for (long word : sketch) {
      distinct += Long.bitCount(word);
    }
    // Runs make ids cheaper than their bits, but each distinct one is written at least once.
    return (long) distinct * (width * Byte.SIZE + bitsFor(distinct)) / Byte.SIZE
        < values.plain.size();
  }

  @Override
  boolean lookUp(PageValues values, int[] ids) {
    int count = values.count();
    byte[] numbers = values.plain.array();
    int next = lookUpKnown(numbers, 0, count, ids);
    while (next < count) {
      long key = NumberValues.read(numbers, next, width);
      ids[next] = insert(find(key, keys, slots), key, numbers, next * width, width);
      if (ids[next] < 0) {
        return false;
      }
      next = lookUpKnown(numbers, next + 1, count, ids);
    }
    return true;
  }

  /** Stops at the first new value, so that the table does not change during the loop. */
  private int lookUpKnown(byte[] numbers, int start, int count, int[] ids) {
    long[] knownKeys = keys;
    int[] knownSlots = slots;
    for (int i = start; i < count; i++) {
      int id = knownSlots[find(NumberValues.read(numbers, i, width), knownKeys, knownSlots)] - 1;
      if (id < 0) {
        return i;
      }
      ids[i] = id;
    }
    return count;
  }

  /** The key's slot, or the free one that it would take. */
  private static int find(long key, long[] keys, int[] slots) {
    int slot = firstSlot(key, slots.length);
    while (keys[slot] != key && slots[slot] != 0) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }
}
