package io.sparkragged.udf.internal.exec.aggregate;

import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;

/**
 * Accounts the heap that {@link Groups} take to Spark's task memory manager.
 *
 * <p>Groups cannot be written out while they are being filled. So a reserve is held beside them,
 * which goes to whoever asks first; the owner gives up its groups at the next batch.
 */
final class GroupMemory extends MemoryConsumer {
  private static final long STEP_BYTES = 1L << 20;
  private static final int RESERVE_DIVISOR = 4;

  private final long maxBytes;
  private final Runnable spillIfIdle;
  private long groupBytes;
  private volatile boolean wanted;

  GroupMemory(TaskContext task, long maxBytes, Runnable spillIfIdle) {
    super(task.taskMemoryManager(), MemoryMode.ON_HEAP);
    this.maxBytes = maxBytes;
    this.spillIfIdle = spillIfIdle;
  }

  /** Accounts for the groups, and tells whether they may grow further. */
  boolean admits(Groups groups) {
    groupBytes = groups.bytes();
    long missing = groupBytes + groupBytes / RESERVE_DIVISOR - getUsed();
    if (missing > 0 && acquireMemory(missing + STEP_BYTES) < missing) {
      return false;
    }
    return !wanted && groupBytes <= maxBytes && !groups.keys.isFull();
  }

  /** Leaves room for the operator that the groups are about to be handed to. */
  long releaseReserve() {
    long reserve = Math.max(0, getUsed() - groupBytes);
    freeMemory(reserve);
    return reserve;
  }

  void releaseAll() {
    groupBytes = 0;
    wanted = false;
    releaseReserve();
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public long spill(long size, MemoryConsumer trigger) {
    if (trigger == this) {
      return 0;
    }
    wanted = true;
    long held = getUsed();
    if (releaseReserve() == 0) {
      spillIfIdle.run();
    }
    return held - getUsed();
  }
}
