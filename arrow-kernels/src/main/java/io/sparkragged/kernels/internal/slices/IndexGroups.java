package io.sparkragged.kernels.internal.slices;

import io.sparkragged.kernels.internal.build.LongBuilder;
import java.util.Arrays;

/**
 * Numbers the distinct indices of a row in ascending order, at a cost that does not depend on how
 * large they are.
 *
 * <pre>
 * add 70, 5, 70   sort   gives the groups 1, 0, 1 and their indices 5, 70
 * </pre>
 */
public final class IndexGroups {
  private long[] indices = new long[16];
  private long[] keys = new long[16];
  private long[] distinct = new long[16];
  private int[] groups = new int[16];
  private int size;
  private int count;

  public void clear() {
    size = 0;
  }

  /** Adds an index that is not negative. */
  public void add(long index) {
    if (size == indices.length) {
      int capacity = (int) Math.min(Integer.MAX_VALUE - 8, 2L * size);
      indices = Arrays.copyOf(indices, capacity);
      keys = new long[capacity];
      distinct = new long[capacity];
      groups = new int[capacity];
    }
    indices[size++] = index;
  }

  /** Groups what was added, and returns the number of groups. */
  public int sort() {
    int positionBits = Integer.SIZE - Integer.numberOfLeadingZeros(size);
    long bitsSeen = 0;
    for (int i = 0; i < size; i++) {
      bitsSeen |= indices[i];
    }
    count = 0;
    if (Long.numberOfLeadingZeros(bitsSeen) > positionBits) {
      sortWithPositions(positionBits);
    } else {
      sortAndSearch();
    }
    return count;
  }

  public int count() {
    return count;
  }

  /** Returns the group of the index that was added at a position. */
  public int groupOf(int position) {
    return groups[position];
  }

  public long index(int group) {
    return distinct[group];
  }

  /** Appends the index of each group. */
  public void appendTo(LongBuilder target) {
    int first = target.extend(count);
    for (int group = 0; group < count; group++) {
      target.set(first + group, distinct[group]);
    }
  }

  /** Where an index and its position fit into one long, a sort of primitives does it all. */
  private void sortWithPositions(int positionBits) {
    for (int i = 0; i < size; i++) {
      keys[i] = indices[i] << positionBits | i;
    }
    Arrays.sort(keys, 0, size);
    long positionMask = (1L << positionBits) - 1;
    for (int i = 0; i < size; i++) {
      keepIfNew(keys[i] >>> positionBits);
      groups[(int) (keys[i] & positionMask)] = count - 1;
    }
  }

  private void sortAndSearch() {
    System.arraycopy(indices, 0, keys, 0, size);
    Arrays.sort(keys, 0, size);
    for (int i = 0; i < size; i++) {
      keepIfNew(keys[i]);
    }
    for (int i = 0; i < size; i++) {
      groups[i] = Arrays.binarySearch(distinct, 0, count, indices[i]);
    }
  }

  private void keepIfNew(long index) {
    if (count == 0 || distinct[count - 1] != index) {
      distinct[count++] = index;
    }
  }
}
