package io.sparkragged.kernels.internal.move;

import java.util.Arrays;

/** The rows of a batch, sorted by the partition that each goes to. */
public final class ScatteredRows {
  private final int[] ends;
  private int[] rows = {};

  public ScatteredRows(int count) {
    ends = new int[count + 1];
  }

  public void sort(int[] partitionOfRow, int size) {
    rows = size > rows.length ? new int[size] : rows;
    Arrays.fill(ends, 0);
    for (int row = 0; row < size; row++) {
      ends[partitionOfRow[row] + 1]++;
    }
    for (int partition = 1; partition < ends.length; partition++) {
      ends[partition] += ends[partition - 1];
    }
    for (int row = 0; row < size; row++) {
      rows[ends[partitionOfRow[row]]++] = row;
    }
  }

  public int[] rows() {
    return rows;
  }

  public int start(int partition) {
    return partition == 0 ? 0 : ends[partition - 1];
  }

  public int end(int partition) {
    return ends[partition];
  }

  public boolean isEmpty(int partition) {
    return start(partition) == end(partition);
  }
}
