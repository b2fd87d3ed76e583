package io.sparkragged.formats.internal.parquet.write;

import org.apache.parquet.bytes.BytesUtils;

/**
 * The distinct values of a column chunk, found through an open-addressed table of 64-bit keys.
 *
 * <p>As in parquet-java, a dictionary is kept only if it makes the first page smaller. It is then
 * used until it is full.
 */
abstract class Dictionary {
  /** An odd number whose multiples spread over the high bits: 2^64 by the golden ratio. */
  static final long HASH_MULTIPLIER = 0x9E3779B97F4A7C15L;

  private static final int FIRST_SLOTS = 64;

  /** A sparse table mispredicts fewer branches, which matters most while it fits the cache. */
  private static final int MAX_SPARSE_SLOTS = 1 << 14;

  /** The values in the plain encoding, in the order of their ids. */
  final ByteBuilder entries = new ByteBuilder();

  long[] keys = new long[FIRST_SLOTS];

  /** One more than the id of the key in the same slot, or 0 if the slot is free. */
  int[] slots = new int[FIRST_SLOTS];

  private final int maxBytes;
  private int count;

  Dictionary(int maxBytes) {
    this.maxBytes = maxBytes;
  }

  int count() {
    return count;
  }

  /**
   * Adds the values to a page as ids. Returns false, with the page and the entries as they were, if
   * the dictionary is full or saves no space; it then takes no more values.
   */
  boolean encode(PageValues values, PageBuffers buffers, ByteBuilder page) {
    int oldCount = count;
    int oldBytes = entries.size();
    int pageStart = page.size();
    boolean firstPage = oldCount == 0;
    if (firstPage && !maySaveSpace(values)) {
      return false;
    }
    int[] ids = buffers.ids(values.count());
    if (lookUp(values, ids)) {
      new DictionaryIds(ids, bitsFor(count)).encodeTo(page, values.count());
      if (!firstPage || (long) page.size() - pageStart + entries.size() < values.plain.size()) {
        return true;
      }
    }
    count = oldCount;
    entries.resize(oldBytes);
    page.resize(pageStart);
    return false;
  }

  /** A quick test of the first page. Returns false if nearly all its values are distinct. */
  abstract boolean maySaveSpace(PageValues values);

  /** Finds or makes each value's id. Returns false as soon as the dictionary is full. */
  abstract boolean lookUp(PageValues values, int[] ids);

  static int bitsFor(int entryCount) {
    return BytesUtils.getWidthFromMaxInt(Math.max(1, entryCount - 1));
  }

  static int firstSlot(long key, int slotCount) {
    return (int) ((key * HASH_MULTIPLIER) >>> Long.numberOfLeadingZeros(slotCount - 1L));
  }

  /** Adds an entry under a free slot. Returns its id, or -1 if there is no room. */
  int insert(int slot, long key, byte[] plain, int start, int length) {
    if (length > maxBytes - entries.size()) {
      return -1;
    }
    entries.addAll(plain, start, length);
    keys[slot] = key;
    slots[slot] = ++count;
    if (count > slots.length / (slots.length < MAX_SPARSE_SLOTS ? 8 : 2)) {
      grow();
    }
    return count - 1;
  }

  private void grow() {
    long[] oldKeys = keys;
    int[] oldSlots = slots;
    keys = new long[2 * oldSlots.length];
    slots = new int[2 * oldSlots.length];
    for (int old = 0; old < oldSlots.length; old++) {
      if (oldSlots[old] != 0) {
        int slot = firstSlot(oldKeys[old], slots.length);
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        keys[slot] = oldKeys[old];
        slots[slot] = oldSlots[old];
      }
    }
  }
}
