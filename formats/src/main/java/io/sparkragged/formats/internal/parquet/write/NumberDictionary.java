package io.sparkragged.formats.internal.parquet.write;

/** A dictionary keyed by the numbers' bits, so that -0.0 and 0.0 stay apart. */
final class NumberDictionary extends Dictionary {
  private static final int MAX_SKETCH_WORDS = 1 << 16;

  private final int width;
  private final int[] misses = new int[256];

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
    for (int start = 0; start < count; start += misses.length) {
      int missed = lookUpFirstSlots(numbers, start, Math.min(count, start + misses.length), ids);
      for (int miss = 0; miss < missed; miss++) {
        int i = misses[miss];
        long key = NumberValues.read(numbers, i, width);
        int slot = find(key);
        ids[i] = slots[slot] != 0 ? slots[slot] - 1 : insert(slot, key, numbers, i * width, width);
        if (ids[i] < 0) {
          return false;
        }
      }
    }
    return true;
  }

  /**
   * Finds the values that lie in their first slots, lists the others, and returns their number. It
   * has no branch to mispredict, so its cache misses overlap.
   */
  private int lookUpFirstSlots(byte[] numbers, int start, int end, int[] ids) {
    long[] knownKeys = keys;
    int[] knownSlots = slots;
    int missed = 0;
    for (int i = start; i < end; i++) {
      long key = NumberValues.read(numbers, i, width);
      int slot = firstSlot(key, knownSlots.length);
      long difference = knownKeys[slot] ^ key;
      int id = (knownSlots[slot] - 1) | (int) ((difference | -difference) >> 63);
      ids[i] = id;
      misses[missed] = i;
      missed += id >>> 31;
    }
    return missed;
  }

  /** The key's slot, or the free one that it would take. */
  private int find(long key) {
    int slot = firstSlot(key, slots.length);
    while (keys[slot] != key && slots[slot] != 0) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }
}
