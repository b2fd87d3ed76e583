package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.reduce.Cells;
import io.sparkragged.kernels.internal.reduce.Shape;
import io.sparkragged.kernels.internal.reduce.SliceBuilder;
import io.sparkragged.kernels.internal.reduce.Slices;
import io.sparkragged.kernels.internal.slices.IndexGroups;
import io.sparkragged.kernels.internal.slices.IndexedSlicesBuilder;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;

/** Turns the three parts of a SparseTensor into {@linkplain SlicesFromParts IndexedSlices}. */
public final class SlicesFromSparse {
  private final Column pointLists;
  private final Column points;
  private final Slices values;
  private final Column shapes;
  private final int rank;
  private final IndexGroups groups = new IndexGroups();
  private final SliceBuilder sums;
  private final IndexedSlicesBuilder result;
  private Shape shape = Shape.SCALAR;

  private SlicesFromSparse(Batch batch, Column pointLists, Slices values, Column shapes, int rank) {
    this.pointLists = pointLists;
    this.values = values;
    this.shapes = shapes;
    this.rank = rank;
    points = pointLists.elements();
    sums = new SliceBuilder(batch, rank - 1, Reduction.SUM, values.type().reducedBy(Reduction.SUM));
    result = new IndexedSlicesBuilder(batch, sums.output());
  }

  /**
   * Makes one slice for each first coordinate, in ascending order. Points may come in any order,
   * repeats add up, and NULL values are skipped.
   *
   * <pre>
   * indices [[7, 1], [2, 0], [7, 0]]   values [1, 2, 3]   denseShape [9, 2]
   *   gives ([2, 7], [[2, 0], [3, 1]], [9, 2])
   * </pre>
   *
   * @param rank the number of dimensions of every row's tensor, which decides the result's type
   */
  public static StructVector convert(
      ListVector indices,
      ListVector values,
      ListVector denseShape,
      int rank,
      KernelContext context) {
    if (rank < 1) {
      throw new IllegalArgumentException("rank is " + rank + " but must be at least 1");
    }
    Batch batch = context.batch(indices, values, denseShape);
    Column pointLists = Column.ofIntegers(indices, 2, "indices");
    Column rows = new Column(values);
    Slices.scalars("values", rows.elements());
    Column shapes = Column.ofIntegers(denseShape, 1, "denseShape");
    SlicesFromSparse kernel =
        new SlicesFromSparse(batch, pointLists, new Slices("values", rows), shapes, rank);
    return (StructVector)
        batch.build(
            kernel.result.output(),
            row -> pointLists.isNull(row) || rows.isNull(row) || shapes.isNull(row),
            kernel::appendRow);
  }

  private void appendRow(int row) {
    check(row);
    int firstPoint = pointLists.start(row);
    int firstValue = values.rows().start(row);
    int count = pointLists.length(row);
    groups.clear();
    for (int i = 0; i < count; i++) {
      if (!values.isNull(firstValue + i)) {
        groups.add(points.elements().integer(points.start(firstPoint + i)));
      }
    }
    shape = shape.orElseRead(shapes.elements(), shapes.start(row) + 1, shapes.end(row));
    int at = sums.append(shape, groups.sort());
    Cells cells = sums.cells();
    cells.reset(at, sums.cellCount() - at);
    int added = 0;
    for (int i = 0; i < count; i++) {
      if (!values.isNull(firstValue + i)) {
        int cell = cellOf(groups.groupOf(added++), firstPoint + i);
        cells.combine(at + cell, values.numbers(), firstValue + i, 1);
      }
    }
    groups.appendTo(result.indices());
    result.endRow(shapes, row);
  }

  private void check(int row) {
    if (shapes.length(row) != rank) {
      throw new BadRow(
          "dense_shape has "
              + shapes.length(row)
              + " dimensions but rank is "
              + rank
              + "; give the tensor's rank as the argument rank");
    }
    Checks.sameCount("indices", pointLists.length(row), "values", values.rows().length(row));
    Checks.sparseIndices(pointLists, shapes, row);
  }

  private int cellOf(int slice, int point) {
    int coordinates = points.start(point) + 1;
    int cell = slice;
    for (int axis = 0; axis < shape.rank(); axis++) {
      cell = cell * shape.size(axis) + (int) points.elements().integer(coordinates + axis);
    }
    return cell;
  }
}
