package io.sparkragged.udf.internal.function;

import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;

/** The vectors that a {@link Kernel} runs on. */
public final class Inputs {
  private final FieldVector[] vectors;

  public Inputs(FieldVector... vectors) {
    this.vectors = vectors;
  }

  public int count() {
    return vectors.length;
  }

  public FieldVector get(int index) {
    return vectors[index];
  }

  public ListVector list(int index) {
    return (ListVector) vectors[index];
  }

  public StructVector struct(int index) {
    return (StructVector) vectors[index];
  }
}
