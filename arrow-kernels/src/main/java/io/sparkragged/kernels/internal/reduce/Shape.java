package io.sparkragged.kernels.internal.reduce;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The sizes of a slice's axes; a scalar has none. */
public final class Shape {
  public static final Shape SCALAR = new Shape(new int[0]);

  private final int[] sizes;
  private final long cells;

  /** Takes over {@code sizes}. */
  public Shape(int[] sizes) {
    this.sizes = sizes;
    long product = 1;
    for (int size : sizes) {
      product = times(product, size);
    }
    cells = product;
  }

  /** Multiplies two counts, and gives {@code Long.MAX_VALUE} where that overflows. */
  public static long times(long count, long factor) {
    long product = count * factor;
    return Math.multiplyHigh(count, factor) != 0 || product < 0 ? Long.MAX_VALUE : product;
  }

  public int rank() {
    return sizes.length;
  }

  public int size(int axis) {
    return sizes[axis];
  }

  /** Returns how many numbers a slice of this shape holds, up to {@code Integer.MAX_VALUE}. */
  public int cells() {
    return (int) Math.min(cells, Integer.MAX_VALUE);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Shape shape && Arrays.equals(sizes, shape.sizes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(sizes);
  }

  @Override
  public String toString() {
    return Arrays.toString(sizes);
  }
}
