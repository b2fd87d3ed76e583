package io.sparkragged.kernels.internal.aggregate;

import io.sparkragged.kernels.internal.memory.Bits;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Memory;
import io.sparkragged.kernels.internal.memory.Storage;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Gives each block of a {@link BatchReducer} as a row with one binary column. */
final class ReducerKernel implements PartitionKernel {
  private static final long BYTE_ARRAY_OFFSET = Memory.arrayOffset(byte[].class);

  private final BatchReducer reducer;
  private final Storage result;
  private final Queue<byte[]> blocks = new ArrayDeque<>();

  ReducerKernel(BatchReducer reducer, Context context) {
    this.reducer = reducer;
    result = context.newResults().get()[0];
  }

  @Override
  public void add(Column[] batch, boolean isLast) {
    if (batch[0].size() > 0) {
      blocks.addAll(reducer.add(batch));
    }
    if (isLast) {
      blocks.addAll(reducer.finish());
    }
  }

  @Override
  public Column @Nullable [] next() {
    byte[] block = blocks.poll();
    return block == null ? null : new Column[] {oneRow(block, result)};
  }

  /** Makes a block the only entry of a binary vector. */
  static Column oneRow(byte[] block, Storage target) {
    target.reserve(1, 0);
    target.reserveBytes(block.length, 0);
    Bits.appendRepeated(target.validityAddress(), 0, true, 1);
    Memory.putInt(target.offsetsAddress() + Integer.BYTES, block.length);
    Memory.copy(block, BYTE_ARRAY_OFFSET, null, target.dataAddress(), block.length);
    return new Column(target.finish(1));
  }
}
