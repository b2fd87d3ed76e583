package io.sparkragged.formats.internal.parquet.write;

import java.io.IOException;
import java.util.SplittableRandom;

/**
 * Tries {@link LongSnappy} against the library on a sample of each of a column's pages, and allows
 * it only while it makes them about as small.
 */
final class LongSnappyTrials {
  /** The library compresses blocks of this size independently, so one is a fair sample. */
  private static final int SAMPLE_BYTES = 1 << 16;

  private static final int TUNING_BYTES = SAMPLE_BYTES / 4;
  private static final double MAX_GROWTH = 1.035;

  private final LongSnappy encoder;
  private final ByteBuilder scratch;

  /** Seeded, so that the same rows give the same file. */
  private final SplittableRandom places = new SplittableRandom(0);

  private long ourTotal;
  private long libraryTotal;

  LongSnappyTrials(LongSnappy encoder, ByteBuilder scratch) {
    this.encoder = encoder;
    this.scratch = scratch;
  }

  /** Returns the number of low bytes to encode a page with, or 0 to leave it to the library. */
  int chooseLowBytes(ByteBuilder values) throws IOException {
    if (values.size() < 2 * SAMPLE_BYTES) {
      return 0;
    }
    int start = places.nextInt((values.size() - SAMPLE_BYTES) / Long.BYTES) * Long.BYTES;
    int best = 0;
    int bestSize = Integer.MAX_VALUE;
    for (int lowBytes = 1; lowBytes <= LongSnappy.MAX_LOW_BYTES; lowBytes++) {
      int size = encodedSize(values, start, TUNING_BYTES, lowBytes);
      if (size < bestSize) {
        best = lowBytes;
        bestSize = size;
      }
    }
    int ours = encodedSize(values, start, SAMPLE_BYTES, best);
    PageCompressor.snappy(values.array(), start, SAMPLE_BYTES, scratch);
    int library = scratch.size();
    // The totals catch a column whose long repeats are in only some of the samples.
    ourTotal += ours;
    libraryTotal += library;
    return ours <= library * MAX_GROWTH && ourTotal <= libraryTotal * MAX_GROWTH ? best : 0;
  }

  private int encodedSize(ByteBuilder values, int start, int length, int lowBytes) {
    scratch.clear();
    encoder.encode(values.array(), start, start + length, lowBytes, scratch);
    return scratch.size();
  }
}
