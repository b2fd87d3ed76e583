package io.sparkragged.kernels.internal.aggregate;

import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Storage;
import java.util.Arrays;

/** Collects records, and then turns their values into columns. */
final class RecordColumns {
  private final Storage[] targets;
  private Records records = new Records();
  private long[] cursors = new long[256];
  private int size;

  /** Takes a vector for each part of a record's value. */
  RecordColumns(Storage[] targets) {
    this.targets = targets;
  }

  int size() {
    return size;
  }

  long bytes() {
    return records.bytes();
  }

  void add(byte[] page, int record) {
    if (size == cursors.length) {
      cursors = Arrays.copyOf(cursors, 2 * size);
    }
    cursors[size++] = records.add(0, page, record) + Records.value(page, record) - record;
  }

  /** Returns columns that are valid until the next call, and starts again from no record. */
  Column[] take(boolean reversed) {
    for (int low = 0, high = size - 1; reversed && low < high; low++, high--) {
      long cursor = cursors[low];
      cursors[low] = cursors[high];
      cursors[high] = cursor;
    }
    Column[] columns = new Column[targets.length];
    for (int i = 0; i < columns.length; i++) {
      new OrderedBytesReader(targets[i]).readEach(records, cursors, size);
      columns[i] = new Column(targets[i].finish(size));
    }
    records = new Records();
    size = 0;
    return columns;
  }
}
