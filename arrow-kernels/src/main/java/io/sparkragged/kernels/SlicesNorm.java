package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.reduce.Cells;
import io.sparkragged.kernels.internal.reduce.DoubleCells;
import io.sparkragged.kernels.internal.reduce.NumberType;
import io.sparkragged.kernels.internal.reduce.Shape;
import io.sparkragged.kernels.internal.reduce.SliceBuilder;
import io.sparkragged.kernels.internal.reduce.Slices;
import io.sparkragged.kernels.internal.slices.Coalescer;
import io.sparkragged.kernels.internal.slices.IndexedSlicesBuilder;
import io.sparkragged.kernels.internal.slices.IndexedSlicesColumn;
import io.sparkragged.kernels.internal.slices.Norm;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.complex.StructVector;

/**
 * The L2 norm of the tensor that {@linkplain SlicesFromParts IndexedSlices} stand for, which is
 * taken after repeats are added up.
 */
public final class SlicesNorm {
  private SlicesNorm() {}

  /**
   * Returns the norm as a double. It is infinite only if it, or a value, is too large for one.
   *
   * <pre>
   * ([1, 0, 1], [1, 4, 2], [9])   gives 5
   * </pre>
   */
  public static Float8Vector norm(StructVector slices, KernelContext context) {
    Batch batch = context.batch(slices);
    IndexedSlicesColumn input = IndexedSlicesColumn.of(new Column(slices));
    Coalescer coalescer = new Coalescer(input);
    DoubleCells sums = (DoubleCells) Cells.of(Reduction.SUM, NumberType.DOUBLE);
    Norm norm = new Norm();
    SliceBuilder result = new SliceBuilder(batch, 0, Reduction.SUM, NumberType.DOUBLE);
    DoubleCells norms = (DoubleCells) result.cells();
    return (Float8Vector)
        batch.build(
            result.output(),
            input::isNull,
            row -> {
              int count = coalescer.sumInto(row, input.check(row), sums);
              norms.set(result.append(Shape.SCALAR, 1), norm.measure(sums, 0, count));
            });
  }

  /**
   * Coalesces, and scales down to {@code maxNorm} if the norm is greater. A norm of NaN makes every
   * value NaN. Floats stay floats, and integers become doubles.
   *
   * <pre>
   * ([1, 0, 1], [1, 4, 2], [9])   maxNorm 1   gives ([0, 1], [0.8, 0.6], [9])
   * </pre>
   */
  public static StructVector clip(StructVector slices, FieldVector maxNorm, KernelContext context) {
    Batch batch = context.batch(slices, maxNorm);
    IndexedSlicesColumn input = IndexedSlicesColumn.of(new Column(slices));
    Column limits = Slices.scalars("maxNorm", new Column(maxNorm));
    Coalescer coalescer = new Coalescer(input);
    SliceBuilder sums = SliceBuilder.ofScaled(batch, input.values());
    DoubleCells cells = (DoubleCells) sums.cells();
    Norm norm = new Norm();
    IndexedSlicesBuilder result = new IndexedSlicesBuilder(batch, sums.output());
    return (StructVector)
        batch.build(
            result.output(),
            row -> input.isNull(row) || limits.isNull(row),
            row -> {
              double limit = limits.number(row);
              if (!(limit >= 0)) {
                throw new BadRow("max_norm is " + limit + " but must be at least 0");
              }
              int at = coalescer.append(row, input.check(row), result.indices(), sums);
              int count = sums.cellCount() - at;
              if (!(norm.measure(cells, at, count) <= limit)) {
                norm.rescale(cells, at, count, limit);
              }
              result.endRow(input.denseShapes(), row);
            });
  }
}
