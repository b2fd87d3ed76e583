package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.reduce.DoubleCells;
import io.sparkragged.kernels.internal.reduce.SliceBuilder;
import io.sparkragged.kernels.internal.reduce.Slices;
import io.sparkragged.kernels.internal.slices.IndexedSlicesBuilder;
import io.sparkragged.kernels.internal.slices.IndexedSlicesColumn;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.StructVector;

/** Multiplies {@linkplain SlicesFromParts IndexedSlices} by a number. */
public final class SlicesScale {
  private SlicesScale() {}

  /**
   * Multiplies every value and leaves the indices as they are. Floats stay floats, whatever the
   * factor's type, and integers become doubles.
   *
   * <pre>
   * ([4, 0, 4], [1, 2, 10], [9])   factor 0.5   gives ([4, 0, 4], [0.5, 1, 5], [9])
   * </pre>
   */
  public static StructVector scale(StructVector slices, FieldVector factor, KernelContext context) {
    Batch batch = context.batch(slices, factor);
    IndexedSlicesColumn input = IndexedSlicesColumn.of(new Column(slices));
    Column factors = Slices.scalars("factor", new Column(factor));
    SliceBuilder products = SliceBuilder.ofScaled(batch, input.values());
    DoubleCells cells = (DoubleCells) products.cells();
    IndexedSlicesBuilder result = new IndexedSlicesBuilder(batch, products.output());
    return (StructVector)
        batch.build(
            result.output(),
            row -> input.isNull(row) || factors.isNull(row),
            row -> {
              int at = products.cellCount();
              products.appendRow(input.values(), row, input.check(row));
              int end = products.cellCount();
              double multiplier = factors.number(row);
              for (int i = at; i < end; i++) {
                cells.set(i, cells.get(i) * multiplier);
              }
              result.endRowLike(input, row);
            });
  }
}
