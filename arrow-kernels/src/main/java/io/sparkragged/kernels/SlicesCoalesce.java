package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.reduce.Shape;
import io.sparkragged.kernels.internal.reduce.SliceBuilder;
import io.sparkragged.kernels.internal.slices.Coalescer;
import io.sparkragged.kernels.internal.slices.IndexedSlicesBuilder;
import io.sparkragged.kernels.internal.slices.IndexedSlicesColumn;
import org.apache.arrow.vector.complex.StructVector;

/** Adds up {@linkplain SlicesFromParts IndexedSlices} by index. */
public final class SlicesCoalesce {
  private SlicesCoalesce() {}

  /**
   * Adds up repeats, and sorts by index.
   *
   * <pre>
   * ([4, 0, 4], [1, 2, 10], [9])   gives ([0, 4], [2, 11], [9])
   * </pre>
   */
  public static StructVector coalesce(StructVector slices, KernelContext context) {
    Batch batch = context.batch(slices);
    IndexedSlicesColumn input = IndexedSlicesColumn.of(new Column(slices));
    Coalescer coalescer = new Coalescer(input);
    SliceBuilder sums = SliceBuilder.ofSums(batch, input.values());
    IndexedSlicesBuilder result = new IndexedSlicesBuilder(batch, sums.output());
    return (StructVector)
        batch.build(
            result.output(),
            input::isNull,
            row -> {
              coalescer.append(row, input.check(row), result.indices(), sums);
              result.endRow(input.denseShapes(), row);
            });
  }

  /**
   * Adds two IndexedSlices of one dense shape, and coalesces the sum.
   *
   * <pre>
   * ([4], [1], [9]) + ([4, 0], [10, 2], [9])   gives ([0, 4], [2, 11], [9])
   * </pre>
   */
  public static StructVector add(StructVector left, StructVector right, KernelContext context) {
    Batch batch = context.batch(left, right);
    IndexedSlicesColumn first = IndexedSlicesColumn.of(new Column(left));
    IndexedSlicesColumn second = IndexedSlicesColumn.of(new Column(right));
    Coalescer coalescer = new Coalescer(first, second);
    SliceBuilder sums = SliceBuilder.ofSums(batch, first.values(), second.values());
    IndexedSlicesBuilder result = new IndexedSlicesBuilder(batch, sums.output());
    return (StructVector)
        batch.build(
            result.output(),
            row -> first.isNull(row) || second.isNull(row),
            row -> {
              Shape shape = first.check(row);
              if (!shape.equals(second.check(row)) || first.height(row) != second.height(row)) {
                throw new BadRow(
                    "a has the dense_shape "
                        + first.describeDenseShape(row)
                        + " but b has "
                        + second.describeDenseShape(row)
                        + "; they must be equal");
              }
              coalescer.append(row, shape, result.indices(), sums);
              result.endRow(first.denseShapes(), row);
            });
  }
}
