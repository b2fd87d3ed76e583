package io.sparkragged.kernels.internal.reduce;

import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Memory;

/** Adds floats to doubles, which the JIT of Java 17 does one at a time. */
public interface FloatAdder {
  FloatAdder PLAIN =
      (cells, at, floats, from, count) -> {
        long address = floats.dataAddress() + 4L * from;
        for (int i = 0; i < count; i++) {
          cells[at + i] += Memory.getFloat(address + 4L * i);
        }
      };

  /** Gives the same results as {@link #PLAIN}, since each cell sees the same additions. */
  FloatAdder FASTEST = load();

  void add(double[] cells, int at, Column floats, int from, int count);

  /**
   * Adds multiples of {@code count} slices to the cells, in their order.
   *
   * @param starts where each slice starts among the floats; it is as long as the cells
   */
  default void addScaled(
      double[] cells, float[] floats, int[] starts, double[] factors, int count) {
    for (int slice = 0; slice < count; slice++) {
      for (int i = 0; i < cells.length; i++) {
        cells[i] += factors[slice] * floats[starts[slice] + i];
      }
    }
  }

  private static FloatAdder load() {
    try {
      return Class.forName(FloatAdder.class.getPackageName() + ".VectorFloatAdder")
          .asSubclass(FloatAdder.class)
          .getDeclaredConstructor()
          .newInstance();
    } catch (ReflectiveOperationException | LinkageError e) {
      // The JVM was started without jdk.incubator.vector, or the processor has no wide vectors.
      return PLAIN;
    }
  }
}
