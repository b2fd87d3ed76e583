package io.sparkragged.kernels.internal.reduce;

/** Working arrays that a kernel keeps from row to row. Growing one does not keep its contents. */
final class Scratch {
  private Scratch() {}

  static int[] atLeast(int[] array, int size) {
    return size <= array.length ? array : new int[Cells.grow(array.length, size)];
  }

  static long[] atLeast(long[] array, int size) {
    return size <= array.length ? array : new long[Cells.grow(array.length, size)];
  }

  static double[] atLeast(double[] array, int size) {
    return size <= array.length ? array : new double[Cells.grow(array.length, size)];
  }
}
