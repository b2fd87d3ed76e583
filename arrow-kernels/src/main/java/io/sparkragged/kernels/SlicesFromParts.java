package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.CopyBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.reduce.Slices;
import io.sparkragged.kernels.internal.slices.IndexedSlicesBuilder;
import io.sparkragged.kernels.internal.slices.IndexedSlicesColumn;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;

/**
 * Makes IndexedSlices: {@code struct<indices, values, dense_shape>}, which stands for a tensor of
 * the dense shape that is zero but for the given slices along its first axis.
 *
 * <p>Indices may repeat, and repeats add up. Every kernel that takes the struct checks it as this
 * one does, takes integers of any width and the fields in any order and letter case, skips NULL
 * values, and gives NULL where a field is NULL.
 */
public final class SlicesFromParts {
  private SlicesFromParts() {}

  /**
   * Checks that each index lies in {@code [0, denseShape[0])} and has one slice, whose shape is the
   * rest of the dense shape.
   *
   * <pre>
   * indices [4, 0]   values [[1, 2], [3, 4]]   denseShape [9, 2]
   *   gives ([4, 0], [[1, 2], [3, 4]], [9, 2])
   * </pre>
   */
  public static StructVector assemble(
      ListVector indices, ListVector values, ListVector denseShape, KernelContext context) {
    Batch batch = context.batch(indices, values, denseShape);
    Column rows = new Column(values);
    IndexedSlicesColumn parts =
        IndexedSlicesColumn.ofParts(
            new Column(indices), new Slices("values", rows), new Column(denseShape));
    CopyBuilder slices = new CopyBuilder(batch, rows.elements());
    IndexedSlicesBuilder result = new IndexedSlicesBuilder(batch, slices);
    return (StructVector)
        batch.build(
            result.output(),
            parts::isNull,
            row -> {
              parts.check(row);
              slices.append(rows.start(row), rows.end(row));
              result.endRowLike(parts, row);
            });
  }
}
