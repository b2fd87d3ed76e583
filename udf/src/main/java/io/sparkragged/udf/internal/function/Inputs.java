package io.sparkragged.udf.internal.function;

import io.sparkragged.kernels.internal.build.Batch;
import java.util.function.IntFunction;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.jspecify.annotations.Nullable;

/** The vectors that a {@link Kernel} runs on. */
public final class Inputs {
  private final FieldVector[] vectors;
  private final IntFunction<Batch> newBatch;

  public Inputs(FieldVector[] vectors, IntFunction<Batch> newBatch) {
    this.vectors = vectors;
    this.newBatch = newBatch;
  }

  /** Starts the result, for a kernel outside {@code io.sparkragged.kernels}. */
  public Batch newBatch() {
    return newBatch.apply(vectors[0].getValueCount());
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

  /** Takes a position from {@link Arguments#input}, and returns null if it has no argument. */
  public @Nullable FieldVector optional(int index) {
    return index < 0 ? null : vectors[index];
  }

  public StructVector struct(int index) {
    return (StructVector) vectors[index];
  }
}
