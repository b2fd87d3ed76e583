package io.sparkragged.kernels.internal.aggregate;

import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Storage;
import java.io.Serializable;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** Turns the batches of one partition into any number of batches with other columns. */
public interface PartitionKernel {
  /**
   * Borrows a batch until {@link #next} returns null. The last batch may be empty.
   *
   * @throws io.sparkragged.kernels.RaggedException for a bad row of the batch
   */
  void add(Column[] batch, boolean isLast);

  /** Returns rows that stay valid until the next call, or null if it has none to give for now. */
  Column @Nullable [] next();

  /** Makes a kernel, on any executor. Equal factories make kernels that give equal results. */
  interface Factory extends Serializable {
    PartitionKernel create(Context context);

    /** Returns about how many bytes a batch should have, or 0 for the engine's small batches. */
    default long bufferBytes() {
      return 0;
    }

    /** Tells whether the same rows in another order can mean another result. */
    default boolean dependsOnOrder() {
      return false;
    }
  }

  /**
   * What a kernel gets from its task.
   *
   * @param newResults makes a vector for each column of the result, which the task frees
   * @param resultBytes about how many bytes a batch of several results should have at most
   */
  record Context(
      int partition,
      BufferAllocator allocator,
      Supplier<Storage[]> newResults,
      long resultBytes,
      int maxRowElements) {}
}
