package io.sparkragged.kernels.internal.aggregate;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes records in any order, and then sorts each cell as the cursor reaches it. */
final class MemoryRun extends Run {
  static final int CELL_BITS = 17;

  /** So few that a bucket's records stay in the processor's cache from grouping to reading. */
  private static final int CELLS_IN_BUCKET = 1024;

  private final boolean descending;
  private final @Nullable Records[] buckets = new Records[(1 << CELL_BITS) / CELLS_IN_BUCKET];

  /** The records in each cell of each bucket. */
  private final int[][] counts = new int[buckets.length][];

  private final RecordSorter sorter = new RecordSorter();
  private long pageBytes;
  private int largestBucket;

  /** The bucket that is being read, and its addresses with each cell's together up to its end. */
  private int bucket = -1;

  private long[] addresses = {};
  private final int[] ends = new int[CELLS_IN_BUCKET];
  private int next;
  private int left;

  MemoryRun(boolean descending) {
    this.descending = descending;
  }

  void add(int cellOfRecord, byte[] source, int position) {
    int number = cellOfRecord / CELLS_IN_BUCKET;
    Records records = buckets[number];
    long before = records == null ? 0 : records.bytes();
    if (records == null) {
      records = new Records();
      buckets[number] = records;
      counts[number] = new int[CELLS_IN_BUCKET];
    }
    records.add(cellOfRecord % CELLS_IN_BUCKET, source, position);
    counts[number][cellOfRecord % CELLS_IN_BUCKET]++;
    pageBytes += records.bytes() - before;
    largestBucket = Math.max(largestBucket, records.size());
  }

  /** Counts the room that sorting takes. The bytes fall as the cursor leaves buckets behind. */
  long bytes() {
    return pageBytes + (long) (Long.BYTES + RecordSorter.BYTES_PER_RECORD) * largestBucket;
  }

  @Override
  boolean advance(int leastCell) {
    if ((left == 0 || cell < leastCell) && !openCell(Math.max(cell + 1, leastCell))) {
      return false;
    }
    long address = addresses[next];
    next += descending ? -1 : 1;
    left--;
    page = Objects.requireNonNull(buckets[bucket]).page(address);
    record = (int) address;
    return true;
  }

  private boolean openCell(int first) {
    left = 0;
    for (cell = first; cell < 1 << CELL_BITS; cell++) {
      Records records = open(cell / CELLS_IN_BUCKET);
      if (records == null) {
        cell |= CELLS_IN_BUCKET - 1;
        continue;
      }
      int inBucket = cell % CELLS_IN_BUCKET;
      int from = inBucket == 0 ? 0 : ends[inBucket - 1];
      left = ends[inBucket] - from;
      if (left > 0) {
        sorter.sort(records, addresses, from, from + left);
        next = descending ? from + left - 1 : from;
        return true;
      }
    }
    return false;
  }

  private @Nullable Records open(int number) {
    Records records = buckets[number];
    if (number != bucket) {
      for (int passed = Math.max(0, bucket); passed < number; passed++) {
        Records old = buckets[passed];
        pageBytes -= old == null ? 0 : old.bytes();
        buckets[passed] = null;
      }
      bucket = number;
      if (records != null) {
        for (int i = 0, start = 0; i < CELLS_IN_BUCKET; i++) {
          ends[i] = start;
          start += counts[number][i];
        }
        addresses = records.byGroup(ends);
      }
    }
    return records;
  }
}
