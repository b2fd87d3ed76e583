package io.sparkragged.kernels.internal.reduce;

import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.memory.Column;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** Maps each position of the row at hand to its segment, or to -1 if the entry is dropped. */
public final class SegmentIds implements IntUnaryOperator {
  private int[] ids = new int[0];
  private long largest;
  private int positionOfLargest;

  /**
   * Reads a row's ids and returns how many segments they need. Ids that are too large for an {@code
   * int} are not kept exactly, as no result has room for their segments.
   */
  public long read(Column idLists, int row) {
    Checks.noNulls("segment_ids", idLists, row);
    Column source = idLists.elements();
    int first = idLists.start(row);
    int count = idLists.length(row);
    ids = Scratch.atLeast(ids, count);
    largest = -1;
    for (int i = 0; i < count; i++) {
      long id = source.integer(first + i);
      ids[i] = id < 0 ? -1 : (int) id;
      if (id > largest) {
        largest = id;
        positionOfLargest = i;
      }
    }
    return largest == Long.MAX_VALUE ? largest : largest + 1;
  }

  /** Checks the ids that were last read. */
  public void checkBelow(String boundName, long bound) {
    if (largest >= bound) {
      throw new BadRow(
          "segment_ids["
              + positionOfLargest
              + "] is "
              + largest
              + " but must be below "
              + bound
              + ", "
              + boundName);
    }
  }

  /** Numbers consecutive runs, whose checked lengths add up to {@code count}. */
  public void setToRuns(Column lengthLists, int row, int count) {
    ids = Scratch.atLeast(ids, count);
    int first = lengthLists.start(row);
    int from = 0;
    for (int run = 0; run < lengthLists.length(row); run++) {
      int to = from + (int) lengthLists.elements().integer(first + run);
      Arrays.fill(ids, from, to, run);
      from = to;
    }
  }

  public void setToOneSegment(int count) {
    ids = Scratch.atLeast(ids, count);
    Arrays.fill(ids, 0, count, 0);
  }

  @Override
  public int applyAsInt(int position) {
    return ids[position];
  }
}
