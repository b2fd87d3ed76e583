package io.sparkragged.kernels.internal.aggregate;

import io.sparkragged.kernels.internal.build.BadRow;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The records of a few groups. They are appended as they come, and are grouped and sorted only when
 * they are read. Those beyond a group's last {@code maxLength} are dropped once they outnumber half
 * of the others.
 */
final class SequenceBucket {
  /** So few that their records stay in the processor's cache from grouping to reading. */
  static final int GROUPS = 256;

  private static final int FEWEST_TO_DROP = 32;
  private static final long MAX_GROUP_BYTES = Runtime.getRuntime().maxMemory() / 2;

  private final int maxLength;
  private final RecordSorter sorter;
  private Records records = new Records();
  private int[] counts = {};
  private int largestCount;

  /** How many records are beyond their group's last {@code maxLength}. */
  private int excess;

  /** For a group that was full at the last trim, the address of its least record, and else 0. */
  private long[] floors = {};

  private @Nullable Index index;

  /** The addresses of all records, with those of each group together up to its end. */
  @SuppressWarnings("ArrayRecordComponent") // Indexes are never compared.
  private record Index(long[] addresses, int[] ends) {}

  SequenceBucket(int maxLength, RecordSorter sorter) {
    this.maxLength = maxLength;
    this.sorter = sorter;
  }

  void ensureGroups(int count) {
    if (count > counts.length) {
      counts = Arrays.copyOf(counts, Math.max(count, 2 * counts.length));
      index = null;
    }
  }

  long bytes() {
    return records.bytes();
  }

  /** Returns what reading takes besides: the index, and room to sort the largest group. */
  long readingBytes() {
    return (long) Long.BYTES * records.size() + (long) RecordSorter.BYTES_PER_RECORD * largestCount;
  }

  void dropIndex() {
    index = null;
  }

  void offer(int group, byte[] source, int position) {
    int count = counts[group];
    if (count >= maxLength) {
      long floor = group < floors.length ? floors[group] : 0;
      if (maxLength == 0 || (floor != 0 && !records.isBefore(floor, source, position))) {
        return;
      }
      excess++;
    }
    records.add(group, source, position);
    index = null;
    counts[group] = count + 1;
    if (count == largestCount) {
      largestCount++;
      checkRoomForLargest();
    }
    if (2L * excess > (long) records.size() - excess + counts.length + FEWEST_TO_DROP) {
      trim();
    }
  }

  /** Returns a group's last {@code maxLength} records, which are valid until the next offer. */
  Records.Range last(int group, boolean sorted) {
    if (index == null) {
      int[] positions = new int[counts.length];
      for (int next = 1; next < positions.length; next++) {
        positions[next] = positions[next - 1] + counts[next - 1];
      }
      index = new Index(records.byGroup(positions), positions);
    }
    int end = index.ends()[group];
    if (sorted || counts[group] > maxLength) {
      sorter.sort(records, index.addresses(), end - counts[group], end);
    }
    return new Records.Range(
        records, index.addresses(), end - Math.min(counts[group], maxLength), end);
  }

  /** Many groups can be spilled and finished one by one, but a single one has to fit. */
  private void checkRoomForLargest() {
    long bytesEach = records.bytes() / records.size() + Long.BYTES + RecordSorter.BYTES_PER_RECORD;
    if (largestCount * bytesEach > MAX_GROUP_BYTES) {
      throw new BadRow(
          String.format(
              Locale.ROOT,
              "a sequence of %,d values or more needs over half of the heap of %,d MB; keep fewer with max_length (--max-length in a job), or raise the heap",
              largestCount,
              (2 * MAX_GROUP_BYTES) >> 20));
    }
  }

  private void trim() {
    Records kept = new Records();
    floors = new long[counts.length];
    for (int group = 0; group < counts.length; group++) {
      boolean isFull = counts[group] >= maxLength;
      Records.Range last = last(group, isFull);
      for (int next = last.from(); next < last.to(); next++) {
        long address = last.addresses()[next];
        long copy = kept.add(group, records.page(address), (int) address);
        if (isFull && next == last.from()) {
          floors[group] = copy;
        }
      }
      counts[group] = last.size();
    }
    records = kept;
    largestCount = Math.min(largestCount, maxLength);
    excess = 0;
    index = null;
  }
}
