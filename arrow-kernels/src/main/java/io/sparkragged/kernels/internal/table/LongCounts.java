package io.sparkragged.kernels.internal.table;

import io.sparkragged.kernels.internal.memory.Column;

/**
 * Counts integers. A key lies beside its count, so that counting it costs one cache miss at most.
 */
final class LongCounts {
  /** Pairs of a key and its count, which is 0 in a free pair. At least half of them stay free. */
  private long[] cells = new long[64];

  private int size;

  interface Visitor {
    void visit(long key, long count);
  }

  long bytes() {
    return (long) Long.BYTES * cells.length;
  }

  void addAll(Column integers, int from, int to) {
    for (int entry = from; entry < to; entry++) {
      if (!integers.isNull(entry)) {
        add(integers.integer(entry), 1);
      }
    }
  }

  void forEach(Visitor visitor) {
    forEach(cells, visitor);
  }

  private static void forEach(long[] cells, Visitor visitor) {
    for (int at = 0; at < cells.length; at += 2) {
      if (cells[at + 1] != 0) {
        visitor.visit(cells[at], cells[at + 1]);
      }
    }
  }

  private void add(long key, long count) {
    int mask = cells.length - 2;
    int at = LongIndex.hash(key) & mask;
    while (cells[at] != key && cells[at + 1] != 0) {
      at = (at + 2) & mask;
    }
    long before = cells[at + 1];
    cells[at + 1] = before + count;
    if (before == 0) {
      cells[at] = key;
      if (++size > cells.length / 4) {
        grow();
      }
    }
  }

  private void grow() {
    long[] old = cells;
    cells = new long[Math.multiplyExact(2, old.length)];
    size = 0;
    forEach(old, this::add);
  }
}
