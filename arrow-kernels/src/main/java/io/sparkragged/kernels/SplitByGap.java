package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.Times;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.CopyBuilder;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import java.util.function.IntPredicate;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;

/** Splits a sequence into sessions. */
public final class SplitByGap {
  private SplitByGap() {}

  /**
   * Starts a new list wherever a time is more than {@code gap} after the one before.
   *
   * <pre>
   * values [a, b, c]   times [0, 5, 11]   gap 5   gives [[a, b], [c]]
   * </pre>
   *
   * @param times numbers, dates in days or timestamps in microseconds, which must not descend
   * @param gap a positive number, which beside dates and timestamps counts microseconds
   */
  public static ListVector split(
      ListVector values, ListVector times, FieldVector gap, KernelContext context) {
    Batch batch = context.batch(values, times, gap);
    Column rows = new Column(values);
    Times moments = new Times(times);
    Column gaps = Times.gaps(gap);
    CopyBuilder entries = new CopyBuilder(batch, rows.elements());
    ListBuilder sessions = new ListBuilder(batch, entries);
    return batch.buildLists(
        new ListBuilder(batch, sessions),
        row -> rows.isNull(row) || moments.isNull(row) || gaps.isNull(row),
        row -> {
          IntPredicate followsGap = moments.followsGap(gaps, row);
          int size = batch.checkElements(rows.length(row));
          int firstTime = moments.check(row, size);
          long firstEntry = entries.size();
          entries.append(rows.start(row), rows.end(row));
          for (int position = 1; position <= size; position++) {
            if (position == size || followsGap.test(firstTime + position)) {
              sessions.endListAt(firstEntry + position);
            }
          }
        });
  }
}
