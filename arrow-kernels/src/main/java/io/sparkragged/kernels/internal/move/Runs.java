package io.sparkragged.kernels.internal.move;

import io.sparkragged.kernels.internal.memory.Column;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which entries of some source columns go where, as a list of runs in output order.
 *
 * <pre>
 * source [a, b, c, d]   backward(0, 3), forward(3, 1) twice   gives [c, b, a, d, d]
 * </pre>
 *
 * <p>A run takes the same space however much it puts out, so a result can be described, measured
 * and refused before any of it is allocated.
 */
public final class Runs {
  /** A range in order, {@code argument} times over. */
  static final int FORWARD = 0;

  /** A range from its last entry to its first. */
  static final int BACKWARD = 1;

  /** Each entry of a range as often as its count says; the counts begin at {@code argument}. */
  static final int TILED = 2;

  private static final int KIND = 0;
  private static final int SOURCE = 1;
  private static final int START = 2;
  private static final int LENGTH = 3;
  private static final int ARGUMENT = 4;
  private static final int SIZE = 5;
  private static final int STRIDE = 6;

  private int[] runs;
  private int count;
  private long size;
  private @Nullable Column counts;

  public Runs(int expectedRuns) {
    runs = new int[STRIDE * Math.max(1, expectedRuns)];
  }

  /** Receives a range of source entries and how often the output holds each of them. */
  public interface RangeVisitor {
    void visit(int source, int from, int to, long times);
  }

  /** Returns the number of entries put out. */
  public long size() {
    return size;
  }

  public void forward(int source, int start, int length, int times) {
    int last = (count - 1) * STRIDE;
    if (times == 1
        && count > 0
        && runs[last + START] + runs[last + LENGTH] == start
        && runs[last + KIND] == FORWARD
        && runs[last + SOURCE] == source
        && runs[last + ARGUMENT] == 1) {
      runs[last + LENGTH] += length;
      runs[last + SIZE] += length;
      size += length;
    } else {
      add(FORWARD, source, start, length, times, length * times);
    }
  }

  public void backward(int source, int start, int length) {
    add(BACKWARD, source, start, length, 0, length);
  }

  /**
   * Adds a tiled run that puts out {@code total} entries. All such runs share one counts column.
   */
  public void tiled(int source, int start, int length, Column counts, int countsStart, int total) {
    this.counts = counts;
    add(TILED, source, start, length, countsStart, total);
  }

  /** Drops what was added since the size was {@code newSize}. */
  public void truncate(long newSize) {
    while (size > newSize) {
      int dropped = (int) Math.min(size(count - 1), size - newSize);
      if (dropped == size(count - 1)) {
        count--;
      } else {
        // Only plain forward runs are ever merged, so only they can straddle an earlier size.
        runs[(count - 1) * STRIDE + LENGTH] -= dropped;
        runs[(count - 1) * STRIDE + SIZE] -= dropped;
      }
      size -= dropped;
    }
  }

  /** Visits, in no particular order, what was added since the size was {@code earlierSize}. */
  public void visitSince(long earlierSize, RangeVisitor visitor) {
    long remaining = size - earlierSize;
    for (int run = count - 1; remaining > 0; remaining -= size(run--)) {
      int end = start(run) + length(run);
      if (kind(run) == TILED) {
        for (int i = 0; i < length(run); i++) {
          visitor.visit(source(run), start(run) + i, start(run) + i + 1, tileCount(run, i));
        }
      } else {
        int from = end - (int) Math.min(length(run), remaining);
        visitor.visit(source(run), from, end, kind(run) == FORWARD ? argument(run) : 1);
      }
    }
  }

  int count() {
    return count;
  }

  int kind(int run) {
    return runs[run * STRIDE + KIND];
  }

  int source(int run) {
    return runs[run * STRIDE + SOURCE];
  }

  int start(int run) {
    return runs[run * STRIDE + START];
  }

  int length(int run) {
    return runs[run * STRIDE + LENGTH];
  }

  int argument(int run) {
    return runs[run * STRIDE + ARGUMENT];
  }

  int size(int run) {
    return runs[run * STRIDE + SIZE];
  }

  /** Tells whether a tiled run's entries and counts go on in the next run. */
  boolean isTiledOnInNext(int run) {
    return kind(run) == TILED
        && run + 1 < count
        && kind(run + 1) == TILED
        && source(run + 1) == source(run)
        && start(run + 1) == start(run) + length(run)
        && argument(run + 1) == argument(run) + length(run);
  }

  Column counts() {
    return Objects.requireNonNull(counts);
  }

  int tileCount(int run, int position) {
    return (int) counts().integer(argument(run) + position);
  }

  private void add(int kind, int source, int start, int length, int argument, int runSize) {
    if (runSize == 0) {
      return;
    }
    int at = count * STRIDE;
    if (at == runs.length) {
      runs = Arrays.copyOf(runs, Math.multiplyExact(at, 2));
    }
    runs[at + KIND] = kind;
    runs[at + SOURCE] = source;
    runs[at + START] = start;
    runs[at + LENGTH] = length;
    runs[at + ARGUMENT] = argument;
    runs[at + SIZE] = runSize;
    count++;
    size += runSize;
  }
}
