package io.sparkragged.kernels.internal.reduce;

import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.Builder;
import io.sparkragged.kernels.internal.memory.Column;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reduces the entries of a row to one entry for each segment.
 *
 * <p>NULL entries are skipped. Where a row has no slice to take a shape from, a null {@link Shape},
 * each of its segments is NULL.
 */
public final class SegmentReducer {
  private final Slices data;
  private final SliceBuilder result;
  private final Cells cells;
  private int[] counts = new int[0];

  public SegmentReducer(Batch batch, Slices data, Reduction reduction) {
    this.data = data;
    result = new SliceBuilder(batch, data.rank(), reduction, data.type().reducedBy(reduction));
    cells = result.cells();
  }

  /** Returns the builder that receives an entry for each segment. */
  public Builder output() {
    return result.output();
  }

  public void checkRoom(@Nullable Shape shape, long segments) {
    result.checkRoom(shape, segments);
  }

  /** Reduces a whole row, as one segment. */
  public void reduceAll(int row) {
    reduceRun(data.shapeOfRow(row), data.rows().start(row), data.rows().end(row));
  }

  /** Reduces consecutive runs, whose lengths must cover the row. */
  public void reduceRuns(int row, Column lengthLists) {
    Checks.lengthsCover(data.name(), data.rows().length(row), lengthLists, row);
    Shape shape = data.shapeOfRow(row);
    checkRoom(shape, lengthLists.length(row));
    int from = data.rows().start(row);
    for (int i = lengthLists.start(row); i < lengthLists.end(row); i++) {
      int to = from + (int) lengthLists.elements().integer(i);
      reduceRun(shape, from, to);
      from = to;
    }
  }

  /** Reduces a range of entries, as one segment. */
  public void reduceRun(@Nullable Shape shape, int from, int to) {
    if (shape == null) {
      result.appendNulls(1);
      return;
    }
    int width = shape.cells();
    int at = result.append(shape, 1);
    cells.reset(at, width);
    int count = 0;
    if (data.rank() == 0 && !data.numbers().hasNulls(from, to)) {
      count = to - from;
      cells.fold(at, data.numbers(), from, count);
    } else {
      for (int entry = from; entry < to; ) {
        int end = data.nextNull(entry, to);
        cells.scatter(
            at, i -> 0, data.numbers(), data.locateAll(entry, end, shape), end - entry, width);
        count += end - entry;
        entry = end + 1;
      }
    }
    cells.finish(at, width, count);
  }

  /**
   * Reduces a row by segment ids.
   *
   * @param segmentOf maps a position in the row to a segment below {@code segments}, or to a
   *     negative number, which drops the entry
   */
  public void reduceByIds(int row, long segments, IntUnaryOperator segmentOf) {
    Shape shape = data.shapeOfRow(row);
    if (shape == null) {
      result.appendNulls(segments);
      return;
    }
    int width = shape.cells();
    int at = result.append(shape, segments);
    counts = Scratch.atLeast(counts, (int) segments);
    Arrays.fill(counts, 0, (int) segments, 0);
    cells.reset(at, (int) segments * width);
    int first = data.rows().start(row);
    int end = data.rows().end(row);
    for (int from = first; from < end; ) {
      int to = data.nextNull(from, end);
      int skipped = from - first;
      cells.scatter(
          at,
          i -> segmentOf.applyAsInt(skipped + i),
          data.numbers(),
          data.locateAll(from, to, shape),
          to - from,
          width);
      for (int position = skipped; position < to - first; position++) {
        int segment = segmentOf.applyAsInt(position);
        if (segment >= 0) {
          counts[segment]++;
        }
      }
      from = to + 1;
    }
    for (int segment = 0; segment < segments; segment++) {
      cells.finish(at + segment * width, width, counts[segment]);
    }
  }

  /** Appends one entry as it is, in the type of the result. A NULL entry stays NULL. */
  public void copy(@Nullable Shape shape, int entry) {
    if (shape == null || data.isNull(entry)) {
      result.appendNulls(1);
    } else {
      int from = data.locate(entry, shape);
      cells.copy(result.append(shape, 1), data.numbers(), from, shape.cells());
    }
  }
}
