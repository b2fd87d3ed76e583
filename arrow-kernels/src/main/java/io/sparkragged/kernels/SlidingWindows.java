package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.CopyBuilder;
import io.sparkragged.kernels.internal.build.Footprint;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;

/** Cuts a list into windows of one size, which may overlap. */
public final class SlidingWindows {
  private SlidingWindows() {}

  /**
   * Gives every full window that starts at a multiple of {@code step}.
   *
   * <pre>
   * values [a, b, c, d]   size 3   step 1   gives [[a, b, c], [b, c, d]]
   * </pre>
   */
  public static ListVector windows(
      ListVector values, FieldVector size, FieldVector step, KernelContext context) {
    Batch batch = context.batch(values, size, step);
    Column rows = new Column(values);
    Column sizes = Column.ofIntegers(size, 0, "size");
    Column steps = Column.ofIntegers(step, 0, "step");
    CopyBuilder entries = new CopyBuilder(batch, rows.elements());
    ListBuilder windows = new ListBuilder(batch, entries);
    return batch.buildLists(
        new ListBuilder(batch, windows),
        row -> rows.isNull(row) || sizes.isNull(row) || steps.isNull(row),
        row -> {
          long width = Checks.atLeast("size", sizes.integer(row), 1);
          long stride = Checks.atLeast("step", steps.integer(row), 1);
          long count = width > rows.length(row) ? 0 : (rows.length(row) - width) / stride + 1;
          batch.checkElements(count * width);
          batch.checkRoom(count, Footprint.LIST_BYTES);
          for (long window = 0; window < count; window++) {
            int from = rows.start(row) + (int) (window * stride);
            entries.append(from, from + (int) width);
            windows.endList();
          }
        });
  }
}
