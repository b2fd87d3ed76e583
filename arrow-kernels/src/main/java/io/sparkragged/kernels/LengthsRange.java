package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.IntBuilder;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import org.apache.arrow.vector.complex.ListVector;

/** Caffe2's {@code LengthsRangeFill}. */
public final class LengthsRange {
  private LengthsRange() {}

  /**
   * Counts from 0 up to each length in turn, in 32-bit integers.
   *
   * <pre>
   * lengths [2, 0, 3]   gives [0, 1, 0, 1, 2]
   * </pre>
   */
  public static ListVector range(ListVector lengths, KernelContext context) {
    Batch batch = context.batch(lengths);
    Column rows = Column.ofIntegers(lengths, 1, "lengths");
    IntBuilder positions = new IntBuilder(batch);
    return batch.buildLists(
        new ListBuilder(batch, positions),
        rows::isNull,
        row -> {
          int next = positions.extend(Checks.sumOfLengths("lengths", rows, row));
          for (int i = rows.start(row); i < rows.end(row); i++) {
            int length = (int) rows.elements().integer(i);
            for (int position = 0; position < length; position++) {
              positions.set(next + position, position);
            }
            next += length;
          }
        });
  }
}
