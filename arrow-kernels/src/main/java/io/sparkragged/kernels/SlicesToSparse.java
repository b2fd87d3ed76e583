package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.Footprint;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.build.LongBuilder;
import io.sparkragged.kernels.internal.build.StructBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.reduce.Cells;
import io.sparkragged.kernels.internal.reduce.NumberType;
import io.sparkragged.kernels.internal.reduce.Shape;
import io.sparkragged.kernels.internal.reduce.SliceBuilder;
import io.sparkragged.kernels.internal.slices.Coalescer;
import io.sparkragged.kernels.internal.slices.IndexedSlicesColumn;
import org.apache.arrow.vector.complex.StructVector;

/** Turns {@linkplain SlicesFromParts IndexedSlices} into the three parts of a SparseTensor. */
public final class SlicesToSparse {
  private final Batch batch;
  private final IndexedSlicesColumn input;
  private final Coalescer coalescer;
  private final Cells sums;
  private final LongBuilder coordinates;
  private final ListBuilder[] points;
  private final SliceBuilder values;
  private final ListBuilder valueLists;
  private final LongBuilder dimensions;
  private final ListBuilder shapes;

  private SlicesToSparse(Batch batch, IndexedSlicesColumn input) {
    this.batch = batch;
    this.input = input;
    coalescer = new Coalescer(input);
    NumberType type = input.values().type().reducedBy(Reduction.SUM);
    sums = Cells.of(Reduction.SUM, type);
    coordinates = new LongBuilder(batch);
    points = ListBuilder.nest(batch, 2, coordinates);
    values = new SliceBuilder(batch, 0, Reduction.SUM, type);
    valueLists = new ListBuilder(batch, values.output());
    dimensions = new LongBuilder(batch);
    shapes = new ListBuilder(batch, dimensions);
  }

  /**
   * Returns {@code struct<indices, values, dense_shape>} with the numbers that are not zero once
   * repeats are added up, in row-major order.
   *
   * <pre>
   * ([7, 2], [[3, 1], [2, 0]], [9, 2])   gives ([[2, 0], [7, 0], [7, 1]], [2, 3, 1], [9, 2])
   * </pre>
   */
  public static StructVector convert(StructVector slices, KernelContext context) {
    Batch batch = context.batch(slices);
    IndexedSlicesColumn input = IndexedSlicesColumn.of(new Column(slices));
    SlicesToSparse kernel = new SlicesToSparse(batch, input);
    StructBuilder result =
        new StructBuilder(
            batch, IndexedSlicesColumn.FIELDS, kernel.points[0], kernel.valueLists, kernel.shapes);
    return batch.buildStructs(result, input::isNull, kernel::appendRow);
  }

  private void appendRow(int row) {
    Shape shape = input.check(row);
    int size = coalescer.sumInto(row, shape, sums);
    int kept = 0;
    for (int cell = 0; cell < size; cell++) {
      kept += sums.get(cell) != 0 ? 1 : 0;
    }
    int rank = shape.rank() + 1;
    batch.checkRoom(kept, Footprint.LIST_BYTES + rank * Long.BYTES);
    int point = coordinates.extend((long) kept * rank);
    int value = values.append(Shape.SCALAR, kept);
    for (int cell = 0; cell < size; cell++) {
      if (sums.get(cell) != 0) {
        values.cells().copyCell(value++, sums, cell);
        setCoordinates(point, cell, shape);
        point += rank;
        points[1].endListAt(point);
      }
    }
    points[0].endList();
    valueLists.endList();
    Column denseShapes = input.denseShapes();
    dimensions.appendAll(denseShapes.elements(), denseShapes.start(row), denseShapes.end(row));
    shapes.endList();
  }

  private void setCoordinates(int point, int cell, Shape shape) {
    for (int axis = shape.rank() - 1; axis >= 0; axis--) {
      coordinates.set(point + 1 + axis, cell % shape.size(axis));
      cell /= shape.size(axis);
    }
    coordinates.set(point, coalescer.groups().index(cell));
  }
}
