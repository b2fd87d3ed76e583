package io.sparkragged.kernels.internal.pack;

import io.sparkragged.kernels.internal.memory.Column;
import java.util.Arrays;

/**
 * The ranges of rows that one round packs. Those that were carried over from the last come first.
 */
final class Pieces {
  private int[] rows = new int[16];
  private int[] starts = new int[16];
  private int[] lengths = new int[16];
  private int count;
  private int carried;

  void add(int row, int start, int length) {
    if (count == rows.length) {
      rows = Arrays.copyOf(rows, 2 * count);
      starts = Arrays.copyOf(starts, 2 * count);
      lengths = Arrays.copyOf(lengths, 2 * count);
    }
    rows[count] = row;
    starts[count] = start;
    lengths[count++] = length;
  }

  /** Starts again with the pieces of some written packs, given their column of lengths. */
  void restart(Column packs) {
    count = 0;
    for (int pack = 0; pack < packs.size(); pack++) {
      for (int piece = packs.start(pack), start = 0; piece < packs.end(pack); piece++) {
        int length = (int) packs.elements().integer(piece);
        add(pack, start, length);
        start += length;
      }
    }
    carried = count;
  }

  int count() {
    return count;
  }

  boolean isCarried(int piece) {
    return piece < carried;
  }

  /** Returns the piece's row in the batch, or its pack among the carried ones. */
  int row(int piece) {
    return rows[piece];
  }

  /** Returns where the piece begins among the elements of a column that holds it. */
  int start(int piece, Column lists) {
    return lists.start(rows[piece]) + starts[piece];
  }

  int length(int piece) {
    return lengths[piece];
  }

  Packs bestFit(int capacity) {
    return new Packs(BestFit.assign(lengths, count, capacity), lengths);
  }

  /** Takes pieces that were cut where their packs end. */
  Packs inOrder(int capacity) {
    int[] packs = new int[count];
    long entries = 0;
    for (int piece = 0; piece < count; piece++) {
      packs[piece] = (int) (entries / capacity);
      entries += lengths[piece];
    }
    return new Packs(packs, lengths);
  }
}
