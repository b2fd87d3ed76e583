package io.sparkragged.udf.internal.arrow;

import io.sparkragged.kernels.internal.memory.Storage;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.types.DataType;

/** Owns the Arrow vectors of one operator or expression in one task, and frees them together. */
public final class Workspace implements AutoCloseable {
  private final BufferAllocator allocator =
      ArrowMemory.root().newChildAllocator("spark-ragged", 0, Long.MAX_VALUE);
  private final List<FieldVector> vectors = new ArrayList<>();
  private boolean closed;

  public BufferAllocator allocator() {
    return allocator;
  }

  /** Returns an empty vector for values of a Spark type. */
  public FieldVector newVector(DataType type) {
    FieldVector vector = ArrowFields.of("column", type).createVector(allocator);
    vectors.add(vector);
    return vector;
  }

  public Appender newAppender(DataType type) {
    return Appender.create(type, new Storage(newVector(type)));
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      vectors.forEach(FieldVector::close);
      allocator.close();
    }
  }
}
