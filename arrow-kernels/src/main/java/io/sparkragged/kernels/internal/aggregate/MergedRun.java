package io.sparkragged.kernels.internal.aggregate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** The records of several runs, in one order. */
final class MergedRun extends Run {
  private final Comparator<Run> order;
  private final PriorityQueue<Run> others;

  /** Runs whose cursors have not yet moved. */
  private final List<Run> unopened;

  /** The run that holds the current record. */
  private @Nullable Run current;

  MergedRun(List<Run> runs, boolean descending) {
    Comparator<Run> byBytes = MergedRun::compareBytes;
    order =
        Comparator.<Run>comparingInt(run -> run.cell)
            .thenComparing(descending ? byBytes.reversed() : byBytes);
    others = new PriorityQueue<>(order);
    unopened = new ArrayList<>(runs);
  }

  @Override
  boolean advance(int leastCell) {
    while (!unopened.isEmpty()) {
      requeue(unopened.remove(unopened.size() - 1), leastCell);
    }
    while (!others.isEmpty() && others.element().cell < leastCell) {
      requeue(others.remove(), leastCell);
    }
    if (current == null || !current.advance(leastCell)) {
      current = others.poll();
    } else if (!others.isEmpty() && order.compare(others.element(), current) < 0) {
      others.add(current);
      current = others.remove();
    }
    if (current == null) {
      return false;
    }
    cell = current.cell;
    page = current.page;
    record = current.record;
    return true;
  }

  private void requeue(Run run, int leastCell) {
    if (run.advance(leastCell)) {
      others.add(run);
    }
  }

  private static int compareBytes(Run left, Run right) {
    return Arrays.compareUnsigned(
        left.page,
        left.record + Records.HEADER_BYTES,
        left.record + Records.length(left.page, left.record),
        right.page,
        right.record + Records.HEADER_BYTES,
        right.record + Records.length(right.page, right.record));
  }
}
