package io.sparkragged.kernels.internal.aggregate;

/**
 * Records that stay in their pages. They are numbered as they are added, and leave in that order.
 */
final class RecordQueue {
  private static final byte[] NO_PAGE = {};

  private byte[][] pages = new byte[64][];
  private int[] records = new int[pages.length];
  private long first;
  private long end;
  private long bytes;

  long first() {
    return first;
  }

  long end() {
    return end;
  }

  int size() {
    return (int) (end - first);
  }

  long bytes() {
    return bytes;
  }

  byte[] page(long number) {
    return pages[slot(number)];
  }

  int record(long number) {
    return records[slot(number)];
  }

  void add(byte[] page, int record) {
    if (size() == pages.length) {
      grow();
    }
    pages[slot(end)] = page;
    records[slot(end++)] = record;
    bytes += Records.length(page, record);
  }

  void removeFirst() {
    bytes -= Records.length(page(first), record(first));
    // A stale slot would keep a whole page alive.
    pages[slot(first++)] = NO_PAGE;
  }

  void clear() {
    while (first < end) {
      removeFirst();
    }
  }

  private void grow() {
    byte[][] oldPages = pages;
    int[] oldRecords = records;
    pages = new byte[2 * oldPages.length][];
    records = new int[pages.length];
    for (long number = first; number < end; number++) {
      int old = (int) number & (oldPages.length - 1);
      pages[slot(number)] = oldPages[old];
      records[slot(number)] = oldRecords[old];
    }
  }

  private int slot(long number) {
    return (int) number & (pages.length - 1);
  }
}
