package io.sparkragged.bridge.internal.convert;

import io.sparkragged.kernels.internal.memory.Storage;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Owns the Arrow vectors of one operator or expression in one task, and frees them together. */
public final class Workspace implements AutoCloseable {
  private static final String NAME = "spark-ragged";

  private final @Nullable ArrowAccount account;
  private final BufferAllocator allocator;
  private final List<FieldVector> vectors = new ArrayList<>();
  private boolean closed;

  /** The optimizer also evaluates calls, on the driver, where there is no task to charge. */
  public Workspace() {
    BufferAllocator root = ArrowMemory.root();
    TaskContext task = TaskContext.get();
    account = task == null ? null : new ArrowAccount(task, root, NAME);
    allocator =
        account == null ? root.newChildAllocator(NAME, 0, Long.MAX_VALUE) : account.allocator();
  }

  public BufferAllocator allocator() {
    return allocator;
  }

  /** Returns an empty vector for values of a Spark type. */
  public FieldVector newVector(DataType type) {
    return newVector(ArrowFields.of("column", type));
  }

  public FieldVector newVector(Field field) {
    FieldVector vector = field.createVector(allocator);
    vectors.add(vector);
    return vector;
  }

  public Storage[] newStorages(List<DataType> types) {
    return types.stream().map(type -> new Storage(newVector(type))).toArray(Storage[]::new);
  }

  public Appender newAppender(DataType type) {
    return Appender.create(type, new Storage(newVector(type)));
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      vectors.forEach(FieldVector::close);
      if (account != null) {
        account.close();
      }
      allocator.close();
    }
  }
}
