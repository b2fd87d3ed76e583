package io.sparkragged.kernels.internal.aggregate;
import java.util.Arrays;

/** Records that stay in their pages. They are numbered as they are added, and leave in that order. */
final class RecordQueue {
  private byte[][] pages = new byte[64][];
  private int[] records = new int[pages.length];
  private long first;
  private long end;

  long first() {
    return first;
  }

  long end() {
    return end;
  }

  int size() {
    return (int) (end - first);
  }

  byte[] page(long number) {
    return pages[slot(number)];
  }

  int record(long number) {
    return records[slot(number)];
  }

  void add(byte[] page, int record) {
    if (size() == pages.length) {
      // With two copies side by side, each number finds its record under the wider mask too.
      int half = pages.length;
      pages = Arrays.copyOf(pages, 2 * half);
      records = Arrays.copyOf(records, 2 * half);
      System.arraycopy(pages, 0, pages, half, half);
      System.arraycopy(records, 0, records, half, half);
    }
    pages[slot(end)] = page;
    records[slot(end++)] = record;
  }

  void removeFirst() {
    first++;
  }

  void clear() {
    first = end;
  }

  private int slot(long number) {
    return (int) number & (pages.length - 1);
  }
}
