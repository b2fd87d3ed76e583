package io.sparkragged.kernels.internal.random;

/**
 * A stream of random numbers that depends on its seed alone: SplitMix64, started at a scrambled
 * seed, so that seeds such as 1, 2 and 3 give unrelated streams.
 *
 * <p>Users' data sets are made of these draws, so they must be the same on every JVM and in every
 * release. The JDK's generators do not promise that.
 */
public final class SeededRandom {
  private static final long STEP = 0x9E3779B97F4A7C15L;

  private long state;

  /** The stream of seed 0, for a caller that resets it for each row. */
  public SeededRandom() {
    this(0);
  }

  public SeededRandom(long seed) {
    state = scramble(seed);
  }

  /** Starts the stream of {@code seed} from its beginning. */
  public void reset(long seed) {
    state = scramble(seed);
  }

  public long nextLong() {
    state += STEP;
    return scramble(state);
  }

  /**
   * A number from 0 up to {@code bound}, each as likely as any other, by Lemire's method. Both are
   * read as unsigned, so that a range may be wider than the largest long.
   */
  public long nextLong(long bound) {
    if (bound == 0) {
      throw new IllegalArgumentException("no number lies below the bound 0");
    }
    long draw = nextLong();
    if (Long.compareUnsigned(draw * bound, bound) < 0) {
      long surplus = Long.remainderUnsigned(-bound, bound);
      while (Long.compareUnsigned(draw * bound, surplus) < 0) {
        draw = nextLong();
      }
    }
    // The upper half of the unsigned product.
    return Math.multiplyHigh(draw, bound) + ((draw >> 63) & bound) + ((bound >> 63) & draw);
  }

  /** A multiple of 2<sup>-53</sup> from 0 up to 1. */
  public double nextDouble() {
    return (nextLong() >>> 11) * 0x1.0p-53;
  }

  private static long scramble(long value) {
    long bits = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
    bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
    return bits ^ (bits >>> 31);
  }
}
