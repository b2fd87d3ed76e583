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

  @Override
  public void addScaled(double[] cells, double factor, float[] floats, int from, int count) {
    int done = 0;
    for (; count - done >= LANES; done += LANES) {
      DoubleVector numbers =
          (DoubleVector)
              FloatVector.fromArray(FLOATS, floats, from + done)
                  .convertShape(VectorOperators.F2D, DOUBLES, 0);
      DoubleVector.fromArray(DOUBLES, cells, done).add(numbers.mul(factor)).intoArray(cells, done);
    }
    for (; done < count; done++) {
      cells[done] += factor * floats[from + done];
    }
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
