package io.sparkragged.kernels.internal;

import io.sparkragged.kernels.internal.build.BadRow;
import java.util.Arrays;

/** An open-addressed set that is emptied and filled again for each row, without allocating. */
public final class LongSet {
  private static final long MIXER = 0x9E3779B97F4A7C15L;
  private static final long MAX_SLOTS = 1 << 30;

  /** A set of so few keys stays in the cache even if it is sparse, which spares it collisions. */
  private static final int SMALL = 256;

  /** A free slot holds 0, so that key is noted apart. */
  private long[] slots = {};

  private boolean holdsZero;
  private int mask;

  /** Empties the set, and makes room for {@code capacity} keys. It does not grow past them. */
  public void reset(long capacity) {
    long needed = Long.highestOneBit((capacity <= SMALL ? 16 : 4) * Math.max(1, capacity) - 1);
    if (needed > MAX_SLOTS) {
      throw new BadRow("one row has " + capacity + " ids, but can have only " + MAX_SLOTS / 2);
    } else if (needed > slots.length) {
      slots = new long[(int) needed];
    } else {
      Arrays.fill(slots, 0, (int) needed, 0);
    }
    mask = (int) needed - 1;
    holdsZero = false;
  }

  /** Tells whether the key is new. */
  public boolean add(long key) {
    if (key == 0) {
      boolean isNew = !holdsZero;
      holdsZero = true;
      return isNew;
    }
    int slot = slotOf(key);
    boolean isNew = slots[slot] == 0;
    slots[slot] = key;
    return isNew;
  }

  public boolean contains(long key) {
    return key == 0 ? holdsZero : slots[slotOf(key)] != 0;
  }

  private int slotOf(long key) {
    long mixed = key * MIXER;
    int slot = (int) (((mixed ^ (mixed >>> 32)) * MIXER) >>> 32) & mask;
    while (slots[slot] != 0 && slots[slot] != key) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
