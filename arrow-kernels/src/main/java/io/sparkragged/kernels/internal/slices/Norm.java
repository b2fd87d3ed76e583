package io.sparkragged.kernels.internal.slices;

import io.sparkragged.kernels.internal.reduce.DoubleCells;

/**
 * An L2 norm, as {@code scaled / scale}. The scale is a power of two that keeps squares from
 * overflowing or vanishing, so cells can be divided even by a norm too large for a double.
 */
public final class Norm {
  /** Above this, what the squares lost to underflow is below the rounding of their sum. */
  private static final double SMALLEST_SAFE_SUM = 0x1p-900;

  private double scale;
  private double scaled;

  /** Measures a range of cells and returns its norm. */
  public double measure(DoubleCells cells, int at, int count) {
    scale = 1;
    double sum = sumOfSquares(cells, at, count);
    if (sum < SMALLEST_SAFE_SUM || sum == Double.POSITIVE_INFINITY) {
      scale = sum < 1 ? 0x1p600 : 0x1p-600;
      sum = sumOfSquares(cells, at, count);
    }
    scaled = Math.sqrt(sum);
    return scaled / scale;
  }

  /** Scales the cells that were last measured so that their norm becomes {@code target}. */
  public void rescale(DoubleCells cells, int at, int count, double target) {
    for (int i = at; i < at + count; i++) {
      cells.set(i, cells.get(i) * scale / scaled * target);
    }
  }

  private double sumOfSquares(DoubleCells cells, int at, int count) {
    double sum = 0;
    for (int i = at; i < at + count; i++) {
      double number = cells.get(i) * scale;
      sum += number * number;
    }
    return sum;
  }
}
