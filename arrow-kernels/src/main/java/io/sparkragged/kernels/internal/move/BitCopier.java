package io.sparkragged.kernels.internal.move;

import io.sparkragged.kernels.internal.memory.Bits;

/** Moves bits: validity bitmaps and boolean values. */
final class BitCopier {
  private BitCopier() {}

  static void copy(Runs runs, long[] sources, long target) {
    int position = 0;
    for (int run = 0; run < runs.count(); run++) {
      long source = sources[runs.source(run)];
      int start = runs.start(run);
      int length = runs.length(run);
      switch (runs.kind(run)) {
        case Runs.FORWARD -> forward(source, start, length, runs.argument(run), target, position);
        case Runs.BACKWARD -> backward(source, start, length, target, position);
        default -> tiled(runs, run, source, target, position);
      }
      position += runs.size(run);
    }
  }

  private static void forward(
      long source, int start, int length, int times, long target, int position) {
    if (length == 1) {
      Bits.appendRepeated(target, position, Bits.get(source, start), times);
      return;
    }
    for (int time = 0; time < times; time++, position += length) {
      for (int done = 0; done < length; done += Long.SIZE) {
        int count = Math.min(Long.SIZE, length - done);
        Bits.append(target, position + done, Bits.read(source, start + done, count), count);
      }
    }
  }

  private static void backward(long source, int start, int length, long target, int position) {
    for (int done = 0; done < length; done += Long.SIZE) {
      int count = Math.min(Long.SIZE, length - done);
      long word = Bits.read(source, start + length - done - count, count);
      Bits.append(target, position + done, Long.reverse(word) >>> -count, count);
    }
  }

  /** Writes only at a zero, since most validity bits are ones. */
  private static void tiled(Runs runs, int run, long source, long target, int position) {
    int start = runs.start(run);
    int length = runs.length(run);
    int ones = 0;
    for (int i = 0; i < length; i++) {
      int count = runs.tileCount(run, i);
      if (Bits.get(source, start + i)) {
        ones += count;
      } else {
        Bits.appendRepeated(target, position, true, ones);
        Bits.appendRepeated(target, position + ones, false, count);
        position += ones + count;
        ones = 0;
      }
    }
    Bits.appendRepeated(target, position, true, ones);
  }
}
