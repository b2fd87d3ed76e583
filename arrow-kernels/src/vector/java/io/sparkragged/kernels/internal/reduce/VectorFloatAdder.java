package io.sparkragged.kernels.internal.reduce;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/** Uses arrays, because the Vector API reaches native memory differently in each Java release. */
final class VectorFloatAdder implements FloatAdder {
  /** Narrower vectors gain nothing, and the JIT may not compile the conversion between them. */
  private static final int LEAST_BITS = 256;

  private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED;
  private static final VectorSpecies<Float> FLOATS =
      VectorSpecies.of(float.class, VectorShape.forBitSize(DOUBLES.vectorBitSize() / 2));

  VectorFloatAdder() {
    if (DOUBLES.vectorBitSize() < LEAST_BITS) {
      throw new UnsupportedOperationException("this processor's vectors are too narrow");
    }
  }

  @Override
  public void add(double[] cells, int at, float[] floats, int from, int count) {
    int whole = DOUBLES.loopBound(count);
    for (int i = 0; i < whole; i += DOUBLES.length()) {
      DoubleVector.fromArray(DOUBLES, cells, at + i)
          .add(
              FloatVector.fromArray(FLOATS, floats, from + i)
                  .convertShape(VectorOperators.F2D, DOUBLES, 0))
          .intoArray(cells, at + i);
    }
    for (int i = whole; i < count; i++) {
      cells[at + i] += floats[from + i];
    }
  }
}
