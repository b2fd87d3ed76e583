package io.sparkragged.kernels.internal.table;

import io.sparkragged.kernels.internal.memory.Memory;
import io.sparkragged.kernels.internal.reduce.FloatAdder;
import io.sparkragged.kernels.internal.reduce.NumberType;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;

/** Vectors of floats or of doubles, end to end in one array. */
final class FlatVectors implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final long BYTES = Memory.arrayOffset(byte[].class);
  private static final int CACHE_LINE_BYTES = 64;
  private static final int PREFETCHED_BYTES = 256;
  private static final int COPIED_BYTES = 64 << 10;

  private final NumberType type;
  private final int width;

  /**
   * The numbers before the first vector. G1 puts a large array at the start of a cache line, and
   * these fill that line after the header, so that 32 floats take two lines and not three.
   */
  private final int margin;

  private final int size;

  /** One of these holds the numbers, and the other is empty. */
  private transient float[] floats;

  private transient double[] doubles;

  FlatVectors(NumberType type, int vectors, int width) {
    this.type = type;
    this.width = width;
    margin = (int) (CACHE_LINE_BYTES - Memory.arrayOffset(double[].class)) / type.width();
    size = Math.toIntExact(margin + (long) vectors * width);
    allocate();
  }

  /** Returns where a vector starts. */
  int start(int vector) {
    return margin + vector * width;
  }

  double get(int at) {
    return type == NumberType.FLOAT ? floats[at] : doubles[at];
  }

  /** Sets a vector from the bytes of its numbers. */
  void set(int vector, byte[] bytes, int from) {
    Memory.copy(bytes, BYTES + from, array(), offset(start(vector)), (long) width * type.width());
  }

  /** Adds multiples of the {@code count} vectors at {@code starts} to some sums. */
  void addScaled(double[] sums, int[] starts, double[] factors, int count) {

    if (type == NumberType.FLOAT) {
      FloatAdder.FASTEST.addScaled(sums, floats, starts, factors, count);
      return;
    }
    for (int vector = 0; vector < count; vector++) {
      for (int i = 0; i < width; i++) {
        sums[i] += factors[vector] * doubles[starts[vector] + i];
      }
    }
  }

  /**
   * Loads the beginnings of some vectors, which lie anywhere. In a loop that only reads, their
   * cache misses overlap. The result depends on all reads.
   */
  long touch(int[] starts, int count) {
    long bits = 0;
    int step = CACHE_LINE_BYTES / type.width();
    for (int i = 0; i < Math.min(width, PREFETCHED_BYTES / type.width()); i += step) {
      for (int vector = 0; vector < count; vector++) {
        int at = starts[vector] + i;
        bits ^=
            type == NumberType.FLOAT
                ? Float.floatToRawIntBits(floats[at])
                : Double.doubleToRawLongBits(doubles[at]);
      }
    }
    return bits;
  }

  private void allocate() {
    floats = new float[type == NumberType.FLOAT ? size : 0];
    doubles = new double[size - floats.length];
  }

  private Object array() {
    return type == NumberType.FLOAT ? floats : doubles;
  }

  private long offset(int at) {
    return Memory.arrayOffset(array().getClass()) + (long) at * type.width();
  }

  /** Java's own way converts each number, while the whole job waits for the broadcast. */
  private void writeObject(ObjectOutputStream out) throws IOException {
    out.defaultWriteObject();
    byte[] part = new byte[COPIED_BYTES];
    for (long from = offset(0), end = offset(size); from < end; from += part.length) {
      int length = (int) Math.min(part.length, end - from);
      Memory.copy(array(), from, part, BYTES, length);
      out.write(part, 0, length);
    }
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    allocate();
    byte[] part = new byte[COPIED_BYTES];
    for (long from = offset(0), end = offset(size); from < end; from += part.length) {
      int length = (int) Math.min(part.length, end - from);
      in.readFully(part, 0, length);
      Memory.copy(part, BYTES, array(), from, length);
    }
  }
}
