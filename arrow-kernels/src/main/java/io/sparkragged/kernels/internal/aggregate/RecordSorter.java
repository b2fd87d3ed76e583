package io.sparkragged.kernels.internal.aggregate;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * Sorts the addresses of {@link Records} by their bytes. It skips the bytes that all of a range
 * share, sorts by the next word as a number, and does the same for each range that still ties.
 */
final class RecordSorter {
  /** What sorting takes beside each address. */
  static final int BYTES_PER_RECORD = 2 * Long.BYTES;

  private final Deque<Range> ranges = new ArrayDeque<>();
  private long[] keys = {};
  private long[] unsorted = {};

  /** Records that are equal before the position {@code depth}. */
  private record Range(int from, int to, int depth) {}

  void sort(Records records, long[] addresses, int from, int to) {
    if (to - from < 2) {
      return;
    } else if (to - from > keys.length) {
      keys = new long[to - from];
      unsorted = new long[to - from];
    }
    for (Range range = new Range(from, to, Records.HEADER_BYTES);
        range != null;
        range = ranges.poll()) {
      int position = firstDifference(records, addresses, range);
      if (position >= 0) {
        sortByWord(records, addresses, range.from(), range.to() - range.from(), position);
      }
    }
  }

  /** Returns -1 if all are equal. No record begins another, so those that agree end together. */
  private static int firstDifference(Records records, long[] addresses, Range range) {
    long first = addresses[range.from()];
    int length = records.length(first);
    for (int position = range.depth(); position < length; position += Long.BYTES) {
      long word = records.word(first, position);
      long differences = 0;
      for (int i = range.from() + 1; i < range.to(); i++) {
        differences |= word ^ records.word(addresses[i], position);
      }
      if (differences != 0) {
        int found = position + Long.numberOfLeadingZeros(differences) / Byte.SIZE;
        return found < length ? found : -1;
      }
    }
    return -1;
  }

  /** The lowest bits of each word give way to the record's place in the range. */
  private void sortByWord(Records records, long[] addresses, int from, int count, int position) {
    int placeBits = Integer.SIZE - Integer.numberOfLeadingZeros(count - 1);
    long placeMask = (1L << placeBits) - 1;
    for (int i = 0; i < count; i++) {
      unsorted[i] = addresses[from + i];
      keys[i] = ((records.word(unsorted[i], position) ^ Long.MIN_VALUE) & ~placeMask) | i;
    }
    Arrays.sort(keys, 0, count);
    for (int i = 0, firstOfTie = 0; i < count; i++) {
      addresses[from + i] = unsorted[(int) (keys[i] & placeMask)];
      if (i + 1 == count || ((keys[i] ^ keys[i + 1]) & ~placeMask) != 0) {
        if (i > firstOfTie) {
          ranges.push(
              new Range(
                  from + firstOfTie, from + i + 1, position + (Long.SIZE - placeBits) / Byte.SIZE));
        }
        firstOfTie = i + 1;
      }
    }
  }
}
