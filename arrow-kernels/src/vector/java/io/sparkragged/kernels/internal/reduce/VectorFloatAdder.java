package io.sparkragged.kernels.internal.reduce;

import static java.lang.invoke.MethodType.methodType;

import io.sparkragged.kernels.internal.memory.Column;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/** Adds with the Vector API, straight from Arrow's memory. {@link FloatAdder} loads it by name. */
final class VectorFloatAdder implements FloatAdder {
  /** Narrower vectors gain nothing, and the JIT may not compile the conversion between them. */
  private static final int LEAST_BITS = 256;

  private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED;
  private static final VectorSpecies<Float> FLOATS =
      VectorSpecies.of(float.class, VectorShape.forBitSize(DOUBLES.vectorBitSize() / 2));
  private static final int LANES = DOUBLES.length();
  private static final int MOST_FLOATS = Integer.MAX_VALUE / Float.BYTES;
  private static final NativeAccess ACCESS = NativeAccess.find();

  VectorFloatAdder() {
    if (DOUBLES.vectorBitSize() < LEAST_BITS) {
      throw new UnsupportedOperationException("this processor's vectors are too narrow");
    }
  }

  @Override
  public void add(double[] cells, int at, Column floats, int from, int count) {
    int done = 0;
    if (count >= LANES && from + count <= MOST_FLOATS) {
      Object memory = open(floats);
      // Unrolled by hand, since a slice is too short for the loop that the JIT would make.
      for (; count - done >= 4 * LANES; done += 4 * LANES) {
        addVector(cells, at + done, memory, from + done);
        addVector(cells, at + done + LANES, memory, from + done + LANES);
        addVector(cells, at + done + 2 * LANES, memory, from + done + 2 * LANES);
        addVector(cells, at + done + 3 * LANES, memory, from + done + 3 * LANES);
      }
      for (; count - done >= LANES; done += LANES) {
        addVector(cells, at + done, memory, from + done);
      }
    }
    if (done < count) {
      PLAIN.add(cells, at + done, floats, from + done, count - done);
    }
  }

  /** The sums stay in registers while all slices are added. */
  @Override
  public void addScaled(double[] cells, float[] floats, int[] starts, double[] factors, int count) {
    int done = 0;
    for (; cells.length - done >= 4 * LANES; done += 4 * LANES) {
      addFourScaled(cells, done, floats, starts, factors, count);
    }
    for (; cells.length - done >= LANES; done += LANES) {
      DoubleVector sum = DoubleVector.fromArray(DOUBLES, cells, done);
      for (int slice = 0; slice < count; slice++) {
        sum = sum.add(widen(floats, starts[slice] + done).mul(factors[slice]));
      }
      sum.intoArray(cells, done);
    }
    for (; done < cells.length; done++) {
      double sum = cells[done];
      for (int slice = 0; slice < count; slice++) {
        sum += factors[slice] * floats[starts[slice] + done];
      }
      cells[done] = sum;
    }
  }

  private static void addFourScaled(
      double[] cells, int at, float[] floats, int[] starts, double[] factors, int count) {
    DoubleVector first = DoubleVector.fromArray(DOUBLES, cells, at);
    DoubleVector second = DoubleVector.fromArray(DOUBLES, cells, at + LANES);
    DoubleVector third = DoubleVector.fromArray(DOUBLES, cells, at + 2 * LANES);
    DoubleVector fourth = DoubleVector.fromArray(DOUBLES, cells, at + 3 * LANES);
    for (int slice = 0; slice < count; slice++) {
      int from = starts[slice] + at;
      DoubleVector factor = DoubleVector.broadcast(DOUBLES, factors[slice]);
      first = first.add(widen(floats, from).mul(factor));
      second = second.add(widen(floats, from + LANES).mul(factor));
      third = third.add(widen(floats, from + 2 * LANES).mul(factor));
      fourth = fourth.add(widen(floats, from + 3 * LANES).mul(factor));
    }
    first.intoArray(cells, at);
    second.intoArray(cells, at + LANES);
    third.intoArray(cells, at + 2 * LANES);
    fourth.intoArray(cells, at + 3 * LANES);
  }

  private static DoubleVector widen(float[] floats, int from) {
    return (DoubleVector)
        FloatVector.fromArray(FLOATS, floats, from).convertShape(VectorOperators.F2D, DOUBLES, 0);
  }

  private static void addVector(double[] cells, int at, Object memory, int number) {
    DoubleVector.fromArray(DOUBLES, cells, at).add(load(memory, number)).intoArray(cells, at);
  }

  private static Object open(Column floats) {
    try {
      return ACCESS.open().invokeExact(floats.dataView());
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  private static Vector<Double> load(Object memory, int number) {
    try {
      FloatVector loaded = (FloatVector) ACCESS.load().invokeExact(memory, number * Float.BYTES);
      return loaded.convertShape(VectorOperators.F2D, DOUBLES, 0);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  private static RuntimeException unchecked(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    return failure instanceof RuntimeException plain ? plain : new IllegalStateException(failure);
  }

  /**
   * Java 17 loads vectors from a {@code ByteBuffer}, and later releases only from a {@code
   * MemorySegment}. The JIT inlines the handles of a constant record like plain calls.
   */
  private record NativeAccess(MethodHandle open, MethodHandle load) {
    NativeAccess {
      open = open.asType(methodType(Object.class, ByteBuffer.class));
      load = load.asType(methodType(FloatVector.class, Object.class, int.class));
    }

    static NativeAccess find() {
      try {
        if (Runtime.version().feature() < 19) {
          return new NativeAccess(
              MethodHandles.identity(ByteBuffer.class),
              loader("fromByteBuffer", ByteBuffer.class, int.class));
        }
        Class<?> segment = Class.forName("java.lang.foreign.MemorySegment");
        return new NativeAccess(
            MethodHandles.lookup()
                .findStatic(segment, "ofBuffer", methodType(segment, Buffer.class)),
            loader("fromMemorySegment", segment, long.class));
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("this Java's Vector API cannot read native memory", e);
      }
    }

    private static MethodHandle loader(String name, Class<?> memory, Class<?> offset)
        throws ReflectiveOperationException {
      MethodHandle method =
          MethodHandles.lookup()
              .findStatic(
                  FloatVector.class,
                  name,
                  methodType(
                      FloatVector.class, VectorSpecies.class, memory, offset, ByteOrder.class));
      return MethodHandles.insertArguments(method.bindTo(FLOATS), 2, ByteOrder.nativeOrder());
    }
  }
}
