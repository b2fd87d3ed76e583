package io.sparkragged.kernels.internal.aggregate;

import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.reduce.Cells;
import io.sparkragged.kernels.internal.reduce.NumberType;
import io.sparkragged.kernels.internal.reduce.Shape;
import io.sparkragged.kernels.internal.reduce.SliceBuilder;
import io.sparkragged.kernels.internal.reduce.Slices;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.arrow.vector.FieldVector;

/**
 * Reduces the numbers or slices of each group, cell by cell.
 *
 * <p>The cells of all groups lie side by side in a few flat pages. Pages are added and never
 * copied, so memory grows in small steps.
 */
public final class SegmentAccumulator implements GroupedAccumulator {
  private static final int PAGE_CELLS = States.SMALL_ARRAY_BYTES / Long.BYTES;
  private static final int PREFETCH_ROWS = 32;
  private static final int PREFETCH_CELLS = 128;
  private static final int BYTES_PER_GROUP = 24;
  private static final int BYTES_PER_SHAPE = 64;
  private static final byte[] NO_STATE = {};

  private final String name;
  private final Reduction reduction;
  private final NumberType resultType;
  private final int rank;

  private long[] counts = new long[0];
  private Shape[] shapes = new Shape[0];
  private Cells[] pages = new Cells[0];
  private int[] firstCells = new int[0];

  private Cells page;
  private int pageSize;
  private int pageUsed;
  private long pageAndShapeBytes;
  private Shape lastShape = Shape.SCALAR;

  /** Keeps the compiler from dropping the reads. */
  @SuppressWarnings("UnusedVariable")
  private long prefetched;

  /** Takes slices of the given rank, called {@code name} in messages. */
  public SegmentAccumulator(String name, int rank, Reduction reduction, NumberType resultType) {
    this.name = name;
    this.rank = rank;
    this.reduction = reduction;
    this.resultType = resultType;
    page = Cells.of(reduction, resultType);
  }

  @Override
  public void ensureGroups(int count) {
    if (count > counts.length) {
      int capacity = Math.max(count, counts.length + counts.length / 2);
      counts = Arrays.copyOf(counts, capacity);
      shapes = Arrays.copyOf(shapes, capacity);
      pages = Arrays.copyOf(pages, capacity);
      firstCells = Arrays.copyOf(firstCells, capacity);
    }
  }

  @Override
  public void add(Column[] inputs, int[] groups) {
    Slices slices = Slices.ofEachRow(name, inputs[0]);
    int rows = inputs[0].size();
    GroupedAccumulator.forEachRow(
        inputs[0],
        row -> {
          if (row % PREFETCH_ROWS == 0) {
            prefetch(groups, row, Math.min(rows, row + PREFETCH_ROWS));
          }
          if (groups[row] != NO_GROUP && !slices.isNull(row)) {
            add(groups[row], slices, row);
          }
        });
  }

  /** Groups come in random order. A loop that only reads lets their cache misses overlap. */
  private void prefetch(int[] groups, int from, int to) {
    long bits = 0;
    for (int row = from; row < to; row++) {
      int group = groups[row];
      if (group != NO_GROUP && counts[group] > 0) {
        bits ^=
            pages[group].touch(firstCells[group], Math.min(PREFETCH_CELLS, shapes[group].cells()));
      }
    }
    prefetched = bits;
  }

  /** Adds one entry, which is not NULL. */
  void add(int group, Slices slices, int entry) {
    if (counts[group]++ == 0) {
      begin(group, slices.shapeOf(entry));
    }
    Shape shape = shapes[group];
    int from = slices.locate(entry, shape);
    pages[group].combine(firstCells[group], slices.numbers(), from, shape.cells());
  }

  @Override
  public byte[] state(int group) {
    if (counts[group] == 0) {
      return NO_STATE;
    }
    return States.write(stateBytes(group), state -> writeState(group, state));
  }

  long stateBytes(int group) {
    return Long.BYTES
        + 4L * rank
        + pages[group].savedBytes(firstCells[group], shapes[group].cells());
  }

  void writeState(int group, ByteBuffer state) {
    state.putLong(counts[group]);
    for (int axis = 0; axis < rank; axis++) {
      state.putInt(shapes[group].size(axis));
    }
    pages[group].save(firstCells[group], shapes[group].cells(), state);
  }

  @Override
  public void merge(int group, byte[] state) {
    if (state.length > 0) {
      merge(group, States.open(state));
    }
  }

  void merge(int group, ByteBuffer state) {
    long count = state.getLong();
    int[] sizes = new int[rank];
    Arrays.setAll(sizes, axis -> state.getInt());
    Shape shape = new Shape(sizes);
    if (counts[group] == 0) {
      begin(group, shape);
    } else {
      checkSameShape(shapes[group], shape);
    }
    counts[group] += count;
    pages[group].combineSaved(firstCells[group], shape.cells(), state);
  }

  @Override
  public FieldVector results(int firstGroup, Batch batch) {
    SliceBuilder result = new SliceBuilder(batch, rank, reduction, resultType);
    return batch.build(
        result.output(),
        row -> counts[firstGroup + row] == 0,
        row -> appendResult(firstGroup + row, counts[firstGroup + row], result));
  }

  /** Appends a group's result as that of so many entries, which matters to a mean. */
  void appendResult(int group, long entries, SliceBuilder result) {
    int width = shapes[group].cells();
    int at = result.append(shapes[group], 1);
    result.cells().copyCells(at, pages[group], firstCells[group], width);
    result.cells().finish(at, width, entries);
  }

  @Override
  public long bytes() {
    return pageAndShapeBytes + (long) BYTES_PER_GROUP * counts.length;
  }

  private void checkSameShape(Shape shape, Shape other) {
    if (!shape.equals(other)) {
      throw new BadRow(
          "the slices of "
              + name
              + " must all have one shape, but one has "
              + shape
              + " and another "
              + other);
    }
  }

  private void begin(int group, Shape shape) {
    if (!shape.equals(lastShape)) {
      lastShape = shape;
      pageAndShapeBytes += BYTES_PER_SHAPE;
    }
    int width = shape.cells();
    if (width > pageSize - pageUsed) {
      // Pages start small, because Spark's own operators make an accumulator for each group.
      pageSize = width * (int) Math.max(1, Math.min(PAGE_CELLS, 2L * pageSize) / width);
      pageUsed = 0;
      page = Cells.of(reduction, resultType);
      page.ensureCapacity(pageSize);
      pageAndShapeBytes += States.heapBytes((long) Long.BYTES * pageSize);
    }
    shapes[group] = lastShape;
    pages[group] = page;
    firstCells[group] = pageUsed;
    page.reset(pageUsed, width);
    pageUsed += width;
  }
}
