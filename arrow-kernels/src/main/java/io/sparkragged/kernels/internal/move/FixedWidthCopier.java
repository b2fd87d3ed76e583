package io.sparkragged.kernels.internal.move;

import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Memory;

/** Moves values of a fixed number of bytes, and the bytes of strings. */
final class FixedWidthCopier {
  /** Tiling always stores this many copies, so that small counts need no branch. */
  private static final int EAGER_COPIES = 4;

  private FixedWidthCopier() {}

  static void copy(Runs runs, long[] sources, int width, long target) {
    int run = 0;
    while (run < runs.count()) {
      long source = sources[runs.source(run)] + (long) runs.start(run) * width;
      int length = runs.length(run);
      long next = target + (long) runs.size(run) * width;
      int first = run;
      // One long loop over many rows mispredicts its end once, and not for each row.
      while (runs.isTiledOnInNext(run)) {
        run++;
        length += runs.length(run);
        next += (long) runs.size(run) * width;
      }
      switch (runs.kind(run)) {
        case Runs.FORWARD -> repeat(source, (long) length * width, runs.argument(run), target);
        case Runs.BACKWARD -> backward(source, length, width, target);
        default -> tiled(source, length, width, runs.counts(), runs.argument(first), target);
      }
      target = next;
      run++;
    }
  }

  /** Copies the source once, then doubles what is there, so a million copies take 20 moves. */
  private static void repeat(long source, long bytes, int times, long target) {
    Memory.copy(source, target, bytes);
    long total = bytes * times;
    for (long done = bytes; done < total; done *= 2) {
      Memory.copy(target, target + done, Math.min(done, total - done));
    }
  }

  private static void backward(long source, int length, int width, long target) {
    long last = source + (long) (length - 1) * width;
    if (width == Long.BYTES) {
      backwardLongs(last, 8L * length, target);
    } else if (width == Integer.BYTES) {
      for (int i = 0; i < length; i++) {
        Memory.putInt(target + 4L * i, Memory.getInt(last - 4L * i));
      }
    } else {
      for (int i = 0; i < length; i++) {
        Memory.copy(last - (long) width * i, target + (long) width * i, width);
      }
    }
  }

  /**
   * Moves four at a time and lets the last four overlap, as a loop for the rest would mispredict.
   */
  private static void backwardLongs(long last, long bytes, long target) {
    if (bytes < 32) {
      long middle = (bytes >>> 4) << 3;
      Memory.putLong(target, Memory.getLong(last));
      Memory.putLong(target + middle, Memory.getLong(last - middle));
      Memory.putLong(target + bytes - 8, Memory.getLong(last - bytes + 8));
      return;
    }
    long lastFour = bytes - 32;
    // Not a counted loop, to which the JIT would add a slow loop before and another after.
    for (long from = last, to = target; to - target < lastFour; from -= 32, to += 32) {
      backwardFour(from, to);
    }
    backwardFour(last - lastFour, target + lastFour);
  }

  private static void backwardFour(long last, long target) {
    Memory.putLong(target, Memory.getLong(last));
    Memory.putLong(target + 8, Memory.getLong(last - 8));
    Memory.putLong(target + 16, Memory.getLong(last - 16));
    Memory.putLong(target + 24, Memory.getLong(last - 24));
  }

  private static void tiled(
      long source, int length, int width, Column counts, int firstCount, long target) {
    if (width == Long.BYTES) {
      tiledLongs(source, length, counts, firstCount, target);
    } else if (width == Integer.BYTES) {
      tiledInts(source, length, counts, firstCount, target);
    } else {
      for (int i = 0; i < length; i++) {
        int count = (int) counts.integer(firstCount + i);
        if (count > 0) {
          repeat(source + (long) width * i, width, count, target);
          target += (long) width * count;
        }
      }
    }
  }

  private static void tiledLongs(
      long source, int length, Column counts, int firstCount, long target) {
    // A store to native memory makes the JIT read the column's fields anew, so they are read here.
    boolean wide = counts.width() != Integer.BYTES;
    long narrowCounts = counts.dataAddress() + 4L * firstCount;
    for (int i = 0; i < length; i++) {
      long value = Memory.getLong(source + 8L * i);
      long count = wide ? counts.integer(firstCount + i) : Memory.getInt(narrowCounts + 4L * i);
      Memory.putLong(target, value);
      Memory.putLong(target + 8, value);
      Memory.putLong(target + 16, value);
      Memory.putLong(target + 24, value);
      if (count > EAGER_COPIES) {
        fillWords(target, 8 * count, value);
      }
      target += 8 * count;
    }
  }

  private static void tiledInts(
      long source, int length, Column counts, int firstCount, long target) {
    for (int i = 0; i < length; i++) {
      long pair = Integer.toUnsignedLong(Memory.getInt(source + 4L * i)) * 0x1_0000_0001L;
      long count = counts.integer(firstCount + i);
      Memory.putLong(target, pair);
      Memory.putLong(target + 8, pair);
      if (count > EAGER_COPIES) {
        fillWords(target, 4 * count, pair);
      }
      target += 4 * count;
    }
  }

  private static void fillWords(long target, long bytes, long word) {
    for (long done = 0; done < bytes; done += Long.BYTES) {
      Memory.putLong(target + done, word);
    }
  }
}
