package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.Builder;
import io.sparkragged.kernels.internal.build.CopyBuilder;
import io.sparkragged.kernels.internal.build.Footprint;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.reduce.Shape;

/** Cuts and pads the outer axes of nested lists to given lengths. */
final class Padder {
  private final Batch batch;
  private final Column rows;
  private final Side side;
  private final Keep keep;
  private final CopyBuilder entries;
  private final ListBuilder[] levels;

  /** The length of each axis in the row at hand. */
  private final long[] lengths;

  Padder(Batch batch, Column rows, int axes, Column pads, Side side, Keep keep) {
    this.batch = batch;
    this.rows = rows;
    this.side = side;
    this.keep = keep;
    entries = new CopyBuilder(batch, rows.descend(axes), pads);
    levels = ListBuilder.nest(batch, axes, entries);
    lengths = new long[axes];
  }

  Builder output() {
    return levels[0];
  }

  /** Takes the lengths, none of them NULL or negative, from {@code firstLength} on. */
  void appendRow(int row, Column integers, int firstLength) {
    long count = 1;
    long lists = 0;
    for (int axis = 0; axis < lengths.length; axis++) {
      lengths[axis] = integers.integer(firstLength + axis);
      lists += count;
      count = batch.checkElements(Shape.times(count, lengths[axis]));
    }
    batch.checkBytes(lists * Footprint.LIST_BYTES);
    appendList(rows, row, 0, row);
  }

  private void appendList(Column lists, int index, int axis, int row) {
    int wanted = (int) lengths[axis];
    int kept = lists.isNull(index) ? 0 : Math.min(wanted, lists.length(index));
    int from = keep == Keep.FIRST ? lists.start(index) : lists.end(index) - kept;
    if (side == Side.LEFT) {
      appendPadding(wanted - kept, axis + 1, row);
    }
    if (axis + 1 == lengths.length) {
      entries.append(from, from + kept);
    } else {
      for (int inner = from; inner < from + kept; inner++) {
        appendList(lists.elements(), inner, axis + 1, row);
      }
    }
    if (side == Side.RIGHT) {
      appendPadding(wanted - kept, axis + 1, row);
    }
    levels[axis].endList();
  }

  /** Appends lists of an axis that hold only padding, or past the last axis the padding itself. */
  private void appendPadding(long count, int axis, int row) {
    if (axis == lengths.length) {
      entries.appendFiller(row, count);
      return;
    }
    long first = (axis + 1 == lengths.length ? entries : levels[axis + 1]).size();
    appendPadding(count * lengths[axis], axis + 1, row);
    for (long list = 1; list <= count; list++) {
      levels[axis].endListAt(first + list * lengths[axis]);
    }
  }
}
