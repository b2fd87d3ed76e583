package io.sparkragged.kernels.internal.aggregate;

import io.sparkragged.kernels.internal.memory.Column;
import java.util.List;

/** Turns the batches of one partition into blocks of bytes, which any serializer can carry. */
public interface BatchReducer {
  /** Takes a batch, and returns the blocks that are complete. */
  List<byte[]> add(Column[] columns);

  /** Returns the blocks that remain after the last batch. */
  default List<byte[]> finish() {
    return List.of();
  }

  /** Makes a reducer, on any executor. */
  interface Factory extends PartitionKernel.Factory {
    BatchReducer get();

    @Override
    default PartitionKernel create(PartitionKernel.Context context) {
      return new ReducerKernel(get(), context);
    }
  }
}
