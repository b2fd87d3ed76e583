package io.sparkragged.kernels.internal.slices;

import io.sparkragged.kernels.internal.build.LongBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.reduce.Cells;
import io.sparkragged.kernels.internal.reduce.Shape;
import io.sparkragged.kernels.internal.reduce.SliceBuilder;

/** Adds up the slices that share an index, among a checked row of one or more columns. */
public final class Coalescer {
  private final IndexedSlicesColumn[] columns;
  private final IndexGroups groups = new IndexGroups();

  public Coalescer(IndexedSlicesColumn... columns) {
    this.columns = columns;
  }

  /** Returns the distinct indices of the row that was last grouped. */
  public IndexGroups groups() {
    return groups;
  }

  /** Appends a row's distinct indices and their sums, and returns the first cell of the sums. */
  public int append(int row, Shape shape, LongBuilder indices, SliceBuilder sums) {
    int at = sums.append(shape, group(row));
    groups.appendTo(indices);
    add(row, shape.cells(), sums.cells(), at);
    return at;
  }

  /**
   * Puts a row's sums at the start of working cells, and returns how many cells they take, which is
   * no more than the row has numbers.
   */
  public int sumInto(int row, Shape shape, Cells cells) {
    int size = group(row) * shape.cells();
    cells.ensureCapacity(size);
    add(row, shape.cells(), cells, 0);
    return size;
  }

  private int group(int row) {
    groups.clear();
    for (IndexedSlicesColumn column : columns) {
      int first = column.values().rows().start(row);
      int count = column.count(row);
      for (int position = 0; position < count; position++) {
        if (!column.values().isNull(first + position)) {
          groups.add(column.index(row, position));
        }
      }
    }
    return groups.sort();
  }

  private void add(int row, int width, Cells cells, int at) {
    cells.reset(at, groups.count() * width);
    int added = 0;
    for (IndexedSlicesColumn column : columns) {
      Column numbers = column.values().numbers();
      int count = column.count(row);
      for (int position = 0; position < count; position++) {
        int from = column.firstNumber(row, position);
        if (from >= 0) {
          cells.combine(at + groups.groupOf(added++) * width, numbers, from, width);
        }
      }
    }
  }
}
