package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.CopyBuilder;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.reduce.Cells;
import io.sparkragged.kernels.internal.reduce.Shape;
import io.sparkragged.kernels.internal.reduce.SliceBuilder;
import io.sparkragged.kernels.internal.reduce.Slices;
import io.sparkragged.kernels.internal.slices.IndexedSlicesBuilder;
import io.sparkragged.kernels.internal.slices.IndexedSlicesColumn;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;

/**
 * Between {@linkplain SlicesFromParts IndexedSlices} and dense tensors. A NULL entry on a tensor's
 * first axis counts as zeros.
 */
public final class SlicesDense {
  private SlicesDense() {}

  /**
   * Returns the tensor that the slices stand for.
   *
   * <pre>
   * ([2, 0, 2], [1, 2, 10], [4])   gives [2, 0, 11, 0]
   * </pre>
   */
  public static ListVector toDense(StructVector slices, KernelContext context) {
    Batch batch = context.batch(slices);
    IndexedSlicesColumn input = IndexedSlicesColumn.of(new Column(slices));
    SliceBuilder sums = SliceBuilder.ofSums(batch, input.values());
    return batch.buildLists(
        new ListBuilder(batch, sums.output()),
        input::isNull,
        row -> {
          Shape shape = input.check(row);
          int at = sums.append(shape, input.height(row));
          sums.cells().reset(at, sums.cellCount() - at);
          scatter(input, row, shape.cells(), sums.cells(), at);
        });
  }

  /**
   * Keeps the slices of a tensor that are not all zero. The axes inside an empty one have size 0,
   * and a tensor of only NULL slices, whose shape is unknown, gives NULL.
   *
   * <pre>
   * [[0, 0], [0, 2], [0, 0]]   gives ([1], [[0, 2]], [3, 2])
   * </pre>
   */
  public static StructVector fromDense(ListVector tensor, KernelContext context) {
    Batch batch = context.batch(tensor);
    Column rows = new Column(tensor);
    Slices slices = new Slices("tensor", rows);
    Shape empty = new Shape(new int[slices.rank()]);
    CopyBuilder kept = new CopyBuilder(batch, rows.elements());
    IndexedSlicesBuilder result = new IndexedSlicesBuilder(batch, kept);
    return (StructVector)
        batch.build(
            result.output(),
            rows::isNull,
            row -> {
              Shape shape = rows.length(row) == 0 ? empty : slices.shapeOfRow(row);
              if (shape == null) {
                result.output().appendNull();
                return;
              }
              int first = rows.start(row);
              int end = rows.end(row);
              for (int entry = first; entry < end; entry++) {
                if (!slices.isNull(entry)
                    && !slices.allZero(slices.locate(entry, shape), shape.cells())) {
                  result.indices().append((long) entry - first);
                  kept.append(entry, entry + 1);
                }
              }
              result.denseShape().append(rows.length(row));
              for (int axis = 0; axis < shape.rank(); axis++) {
                result.denseShape().append(shape.size(axis));
              }
              result.endRow();
            });
  }

  /**
   * Adds slices to a tensor that has their dense shape.
   *
   * <pre>
   * params [1, 1, 1]   slices ([2, 0, 2], [1, 2, 10], [3])   gives [3, 1, 12]
   * </pre>
   */
  public static ListVector scatterAdd(
      ListVector params, StructVector slices, KernelContext context) {
    Batch batch = context.batch(params, slices);
    Column rows = new Column(params);
    Slices dense = new Slices("params", rows);
    IndexedSlicesColumn input = IndexedSlicesColumn.of(new Column(slices));
    SliceBuilder sums = SliceBuilder.ofSums(batch, dense, input.values());
    return batch.buildLists(
        new ListBuilder(batch, sums.output()),
        row -> rows.isNull(row) || input.isNull(row),
        row -> {
          Shape shape = input.check(row);
          if (rows.length(row) != input.height(row)) {
            throw new BadRow(
                "params has "
                    + rows.length(row)
                    + " entries but dense_shape[0] is "
                    + input.height(row));
          }
          dense.checkRow(row, shape);
          int at = sums.append(shape, rows.length(row));
          copyDense(dense, row, shape.cells(), sums.cells(), at);
          scatter(input, row, shape.cells(), sums.cells(), at);
        });
  }

  private static void copyDense(Slices dense, int row, int width, Cells cells, int at) {
    int end = dense.rows().end(row);
    int from = dense.rows().start(row);
    while (from < end) {
      int to = dense.nextNull(from, end);
      if (from < to) {
        cells.copy(at, dense.numbers(), dense.firstNumber(from), (to - from) * width);
        at += (to - from) * width;
      }
      if (to < end) {
        cells.reset(at, width);
        at += width;
      }
      from = to + 1;
    }
  }

  private static void scatter(IndexedSlicesColumn slices, int row, int width, Cells cells, int at) {
    Column numbers = slices.values().numbers();
    int count = slices.count(row);
    for (int position = 0; position < count; position++) {
      int from = slices.firstNumber(row, position);
      if (from >= 0) {
        cells.combine(at + (int) slices.index(row, position) * width, numbers, from, width);
      }
    }
  }
}
