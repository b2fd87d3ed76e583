package io.sparkragged.udf;

import io.sparkragged.kernels.KernelContext;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Storage;
import io.sparkragged.kernels.internal.move.Copier;
import io.sparkragged.kernels.internal.move.Runs;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Owns all Arrow memory of one call of a user's function. */
final class UserBatch implements ArrowBatch, AutoCloseable {
  private final ReclaimingAllocator allocator;
  private final Field resultField;
  private final int rowCount;
  private final KernelContext context;
  private final List<FieldVector> arguments = new ArrayList<>();
  private final Deque<FieldVector> owned = new ArrayDeque<>();

  UserBatch(
      String name,
      BufferAllocator parent,
      Field resultField,
      int rowCount,
      int maxRowElements,
      long maxBatchBytes) {
    allocator = new ReclaimingAllocator(parent, name);
    this.resultField = resultField;
    this.rowCount = rowCount;
    context =
        KernelContext.of(allocator)
            .withMaxRowElements(maxRowElements)
            .withMaxBatchBytes(maxBatchBytes);
  }

  /** Copies the given rows, so that the function never sees those that a guard keeps from it. */
  void addArgument(Field field, FieldVector source, Runs rows) {
    Storage copy = new Storage(adopt(field.createVector(allocator)));
    Copier.copy(rows, new Column[] {new Column(source)}, copy);
    arguments.add(copy.finish(rowCount));
  }

  /** Takes a vector to be closed with the batch. Closing a vector twice does no harm. */
  FieldVector adopt(@Nullable FieldVector vector) {
    if (vector == null) {
      throw new BrokenRule(
          "it returned null but must return a vector, with NULL entries if need be");
    }
    owned.push(vector);
    return vector;
  }

  @Override
  public int rowCount() {
    return rowCount;
  }

  @Override
  public FieldVector argument(int index) {
    return arguments.get(index);
  }

  @Override
  public FieldVector newResult() {
    FieldVector result = adopt(resultField.createVector(allocator));
    result.setInitialCapacity(rowCount);
    result.allocateNew();
    return result;
  }

  /** Returns one NULL of the result's type. */
  FieldVector newNull() {
    FieldVector nulls = adopt(resultField.createVector(allocator));
    nulls.setInitialCapacity(1);
    nulls.allocateNew();
    nulls.setValueCount(1);
    return nulls;
  }

  @Override
  public BufferAllocator allocator() {
    return allocator;
  }

  @Override
  public KernelContext kernelContext() {
    return context;
  }

  void closeAndRefuseLeaks() {
    closeVectors();
    long leaked = allocator.getAllocatedMemory();
    if (leaked > 0) {
      throw new BrokenRule(
          "it leaked "
              + leaked
              + " bytes of Arrow memory; close each vector and buffer that is not returned");
    }
  }

  @Override
  public void close() {
    try {
      closeVectors();
    } finally {
      allocator.reclaim();
    }
  }

  private void closeVectors() {
    while (!owned.isEmpty()) {
      owned.pop().close();
    }
  }
}
