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
  private static final NativeAccess ACCESS = NativeAccess.find();

  VectorFloatAdder() {
    if (DOUBLES.vectorBitSize() < LEAST_BITS) {
      throw new UnsupportedOperationException("this processor's vectors are too narrow");
    }
  }

  @Override
  public void add(double[] cells, int at, Column floats, int from, int count) {
    int whole = from + count <= Integer.MAX_VALUE / Float.BYTES ? DOUBLES.loopBound(count) : 0;
    if (whole > 0) {
      try {
        addVectors(cells, at, floats.dataView(), from, whole);
      } catch (RuntimeException | Error e) {
        throw e;
      } catch (Throwable e) {
        throw new IllegalStateException("loading a vector throws nothing checked", e);
      }
    }
    if (whole < count) {
      PLAIN.add(cells, at + whole, floats, from + whole, count - whole);
    }
  }

  private static void addVectors(double[] cells, int at, ByteBuffer floats, int from, int count)
      throws Throwable {
    Object memory = ACCESS.open().invokeExact(floats);
    for (int i = 0; i < count; i += DOUBLES.length()) {
      FloatVector loaded =
          (FloatVector) ACCESS.load().invokeExact(memory, (from + i) * Float.BYTES);
      DoubleVector.fromArray(DOUBLES, cells, at + i)
          .add(loaded.convertShape(VectorOperators.F2D, DOUBLES, 0))
          .intoArray(cells, at + i);
    }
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
