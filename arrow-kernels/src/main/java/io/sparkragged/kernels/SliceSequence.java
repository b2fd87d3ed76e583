package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.CopyBuilder;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.jspecify.annotations.Nullable;

/** Python's slices. */
public final class SliceSequence {
  private SliceSequence() {}

  /**
   * Gives the entries from {@code start} up to {@code stop}, or to the end if that is null. A
   * negative position counts from the end, and one past an end is held to it.
   *
   * <pre>
   * values [a, b, c, d]   start 1   stop -1   gives [b, c]
   * </pre>
   */
  public static ListVector slice(
      ListVector values, FieldVector start, @Nullable FieldVector stop, KernelContext context) {
    Batch batch = context.batch(values, start, stop);
    Column rows = new Column(values);
    Column starts = Column.ofIntegers(start, 0, "start");
    Column stops = stop == null ? null : Column.ofIntegers(stop, 0, "stop");
    CopyBuilder entries = new CopyBuilder(batch, rows.elements());
    return batch.buildLists(
        new ListBuilder(batch, entries),
        row -> rows.isNull(row) || starts.isNull(row) || (stops != null && stops.isNull(row)),
        row -> {
          int size = rows.length(row);
          int from = within(starts.integer(row), size);
          int to = stops == null ? size : within(stops.integer(row), size);
          entries.append(rows.start(row) + from, rows.start(row) + Math.max(from, to));
        });
  }

  private static int within(long position, int size) {
    return (int) (position < 0 ? Math.max(0, position + size) : Math.min(position, size));
  }
}
