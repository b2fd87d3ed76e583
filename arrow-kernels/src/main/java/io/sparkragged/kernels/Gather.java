package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.CopyBuilder;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.reduce.SliceBuilder;
import io.sparkragged.kernels.internal.reduce.Slices;
import io.sparkragged.kernels.internal.slices.IndexedSlicesBuilder;
import io.sparkragged.kernels.internal.slices.IndexedSlicesColumn;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;

/** TensorFlow's {@code gather} on axis 0 of each row's tensor, and its gradient. */
public final class Gather {
  private Gather() {}

  /**
   * Picks entries of any type by position.
   *
   * <pre>
   * params [a, b, c]   indices [2, 0, 2]   gives [c, a, c]
   * </pre>
   */
  public static ListVector gather(ListVector params, ListVector indices, KernelContext context) {
    Batch batch = context.batch(params, indices);
    Column rows = new Column(params);
    Column positions = Column.ofIntegers(indices, 1, "indices");
    CopyBuilder entries = new CopyBuilder(batch, rows.elements());
    return batch.buildLists(
        new ListBuilder(batch, entries),
        row -> rows.isNull(row) || positions.isNull(row),
        row -> {
          Checks.indices("indices", positions, row, "the size of params", rows.length(row));
          batch.checkElements(positions.length(row));
          int first = rows.start(row);
          int end = positions.end(row);
          for (int i = positions.start(row); i < end; i++) {
            int entry = first + (int) positions.elements().integer(i);
            entries.append(entry, entry + 1);
          }
        });
  }

  /**
   * The gradient of {@link #gather}, as {@linkplain SlicesFromParts IndexedSlices} in the order of
   * the indices. Integers become {@code bigint}, as in the gradient of every move.
   *
   * <pre>
   * gradient [1, 2, 4]   indices [2, 0, 2]   denseShape [3]   gives ([2, 0, 2], [1, 2, 4], [3])
   * </pre>
   */
  public static StructVector gradient(
      ListVector gradient, ListVector indices, ListVector denseShape, KernelContext context) {
    Batch batch = context.batch(gradient, indices, denseShape);
    Slices gradients = new Slices("grad", new Column(gradient));
    IndexedSlicesColumn parts =
        IndexedSlicesColumn.ofParts(new Column(indices), gradients, new Column(denseShape));
    SliceBuilder slices = SliceBuilder.ofSums(batch, gradients);
    IndexedSlicesBuilder result = new IndexedSlicesBuilder(batch, slices.output());
    return (StructVector)
        batch.build(
            result.output(),
            parts::isNull,
            row -> {
              slices.appendRow(gradients, row, parts.check(row));
              result.endRowLike(parts, row);
            });
  }
}
