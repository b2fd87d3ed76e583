package io.sparkragged.kernels.internal.reduce;

import io.sparkragged.kernels.internal.memory.Column;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The sizes of a slice's axes; a scalar has none. */
public final class Shape {
  public static final Shape SCALAR = new Shape(new int[0]);

  private final long[] sizes;
  private final long cells;

  public Shape(int[] sizes) {
    this(widen(sizes));
  }

  private Shape(long[] sizes) {
    this.sizes = sizes;
    long product = 1;
    for (long size : sizes) {
      product = times(product, size);
    }
    cells = product;
  }

  /** Reads a shape from a range of integers, none of them NULL or negative. */
  public static Shape read(Column integers, int from, int to) {
    long[] sizes = new long[to - from];
    Arrays.setAll(sizes, axis -> integers.integer(from + axis));
    return new Shape(sizes);
  }

  /** Like {@link #read}, but returns this shape if it is that one. */
  public Shape orElseRead(Column integers, int from, int to) {
    boolean same = sizes.length == to - from;
    for (int axis = 0; same && axis < sizes.length; axis++) {
      same = sizes[axis] == integers.integer(from + axis);
    }
    return same ? this : read(integers, from, to);
  }

  /** Multiplies two counts, and gives {@code Long.MAX_VALUE} where that overflows. */
  public static long times(long count, long factor) {
    long product = count * factor;
    return Math.multiplyHigh(count, factor) != 0 || product < 0 ? Long.MAX_VALUE : product;
  }

  public int rank() {
    return sizes.length;
  }

  /** Returns the size of an axis, up to {@code Integer.MAX_VALUE}. */
  public int size(int axis) {
    return (int) Math.min(sizes[axis], Integer.MAX_VALUE);
  }

  /** Returns the size of an axis, which in a dense shape can be more than any list holds. */
  long exactSize(int axis) {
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

  private static long[] widen(int[] sizes) {
    long[] wide = new long[sizes.length];
    for (int axis = 0; axis < sizes.length; axis++) {
      wide[axis] = sizes[axis];
    }
    return wide;
  }
}
