package io.sparkragged.kernels.internal.reduce;

import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.Builder;
import io.sparkragged.kernels.internal.build.ElementBuilder;
import io.sparkragged.kernels.internal.build.Footprint;
import io.sparkragged.kernels.internal.build.ListBuilder;
import org.jspecify.annotations.Nullable;

/** Builds computed numbers or slices, whose values the caller works out in {@link #cells}. */
public final class SliceBuilder {
  private final Batch batch;
  private final Cells cells;
  private final NumberType type;
  private final ElementBuilder numbers;
  private final ListBuilder[] axes;

  public SliceBuilder(Batch batch, int rank, Reduction reduction, NumberType resultType) {
    this.batch = batch;
    type = resultType;
    cells = Cells.of(reduction, resultType);
    numbers = new NumberBuilder(batch, cells, resultType);
    axes = ListBuilder.nest(batch, rank, numbers);
  }

  /** Returns a builder of sums of a column's entries. */
  public static SliceBuilder ofSums(Batch batch, Slices terms) {
    return ofSums(batch, terms, terms);
  }

  /** Returns a builder of sums of two columns' entries, which must have one rank. */
  public static SliceBuilder ofSums(Batch batch, Slices left, Slices right) {
    if (left.rank() != right.rank()) {
      throw new IllegalArgumentException(
          "slices of rank " + left.rank() + " cannot be added to slices of rank " + right.rank());
    }
    return new SliceBuilder(batch, left.rank(), Reduction.SUM, left.type().plus(right.type()));
  }

  /** Returns a builder of multiples of a column's entries, whose cells are {@link DoubleCells}. */
  public static SliceBuilder ofScaled(Batch batch, Slices terms) {
    return new SliceBuilder(batch, terms.rank(), Reduction.SUM, terms.type().scaled());
  }

  /** Returns the builder whose entries are the slices. */
  public Builder output() {
    return axes.length == 0 ? numbers : axes[0];
  }

  public Cells cells() {
    return cells;
  }

  /** Returns how many cells have been appended, which is also the next one's index. */
  public int cellCount() {
    return (int) numbers.size();
  }

  /** Refuses {@code count} slices that would take the row past a limit. */
  public void checkRoom(@Nullable Shape shape, long count) {
    if (shape == null) {
      batch.checkRoom(count, Footprint.LIST_BYTES);
      return;
    }
    long entries = count;
    long bytes = 0;
    for (int axis = 0; axis < shape.rank(); axis++) {
      bytes += (long) batch.checkElements(entries) * Footprint.LIST_BYTES;
      entries = Shape.times(entries, shape.exactSize(axis));
    }
    batch.checkBytes(bytes + (long) batch.checkElements(entries) * type.width());
  }

  /** Appends {@code count} slices whose cells are not yet set, and returns the first cell. */
  public int append(Shape shape, long count) {
    checkRoom(shape, count);
    long lists = count;
    for (int axis = 0; axis < axes.length; axis++) {
      long end = (axis + 1 < axes.length ? axes[axis + 1] : numbers).size();
      for (long list = 0; list < lists; list++) {
        end += shape.size(axis);
        axes[axis].endListAt(end);
      }
      lists *= shape.size(axis);
    }
    return numbers.extend(lists);
  }

  /** Appends the entries of a checked row as they are. NULL entries stay NULL. */
  public void appendRow(Slices source, int row, Shape shape) {
    int end = source.rows().end(row);
    int from = source.rows().start(row);
    while (from < end) {
      int to = source.nextNull(from, end);
      if (from < to) {
        int at = append(shape, (long) to - from);
        cells.copy(at, source.numbers(), source.firstNumber(from), cellCount() - at);
      }
      if (to < end) {
        appendNulls(1);
      }
      from = to + 1;
    }
  }

  void appendNulls(long count) {
    checkRoom(axes.length == 0 ? Shape.SCALAR : null, count);
    for (long i = 0; i < count; i++) {
      output().appendNull();
    }
  }

  private static final class NumberBuilder extends ElementBuilder {
    private final Cells cells;

    NumberBuilder(Batch batch, Cells cells, NumberType type) {
      super(batch, type.arrowType(), type.width());
      this.cells = cells;
    }

    @Override
    protected void ensureCapacity(int capacity) {
      cells.ensureCapacity(capacity);
    }

    @Override
    protected void writeValues(long address, int count) {
      cells.writeTo(address, 0, count);
    }
  }
}
