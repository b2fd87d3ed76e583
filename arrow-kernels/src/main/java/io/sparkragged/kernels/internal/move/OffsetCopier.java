package io.sparkragged.kernels.internal.move;

import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Memory;

/**
 * Writes the offsets of selected lists or strings, and works out which of their elements or bytes
 * that selects in turn.
 */
final class OffsetCopier {
  private final Runs inner;
  private long next;
  private int offset;

  private OffsetCopier(int expectedRuns, long target) {
    inner = new Runs(expectedRuns);
    next = target + Integer.BYTES;
  }

  static Runs copy(Runs runs, Column[] sources, long target) {
    OffsetCopier copier = new OffsetCopier(runs.count(), target);
    for (int run = 0; run < runs.count(); run++) {
      int source = runs.source(run);
      Column column = sources[source];
      int start = runs.start(run);
      int end = start + runs.length(run);
      switch (runs.kind(run)) {
        case Runs.FORWARD -> copier.append(source, column, start, end, runs.argument(run));
        case Runs.BACKWARD -> {
          for (int entry = end; entry > start; entry--) {
            copier.append(source, column, entry - 1, entry, 1);
          }
        }
        default -> {
          for (int entry = start; entry < end; entry++) {
            copier.append(source, column, entry, entry + 1, runs.tileCount(run, entry - start));
          }
        }
      }
    }
    return copier.inner;
  }

  private void append(int source, Column column, int from, int to, int times) {
    int first = column.start(from);
    int length = column.start(to) - first;
    for (int time = 0; time < times; time++) {
      for (int entry = from; entry < to; entry++) {
        Memory.putInt(next, offset + column.end(entry) - first);
        next += Integer.BYTES;
      }
      offset += length;
    }
    inner.forward(source, first, length, times);
  }
}
