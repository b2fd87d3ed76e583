package io.sparkragged.udf.internal.exec.spill;

import java.util.concurrent.locks.ReentrantLock;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;

/**
 * Accounts the heap that an operator's state takes to Spark's task memory manager.
 *
 * <p>The state cannot be written out while it is in use. So a reserve is held beside it, which goes
 * to whoever asks first; the owner gives up its state at the next batch.
 */
public final class HeapAccount extends MemoryConsumer {
  private static final long STEP_BYTES = 1L << 20;
  private static final int RESERVE_DIVISOR = 4;

  /** A task that is granted no memory must not write a file for each batch. */
  private static final long SMALLEST_SPILL_BYTES = 2L << 20;

  /** Any thread of the task can ask for the state's memory. */
  private final ReentrantLock inUse = new ReentrantLock();

  private final long maxBytes;
  private final Runnable spill;
  private long stateBytes;
  private volatile boolean wanted;

  /** Runs {@code spill} if another operator needs memory while the state is not in use. */
  public HeapAccount(TaskContext task, long maxBytes, Runnable spill) {
    super(task.taskMemoryManager(), MemoryMode.ON_HEAP);
    this.maxBytes = maxBytes;
    this.spill = spill;
  }

  /** Keeps the state from being spilled until {@link #endUse}. */
  public void beginUse() {
    inUse.lock();
  }

  public void endUse() {
    inUse.unlock();
  }

  /** Accounts for the state's size, and tells whether it may grow further. */
  public boolean admits(long bytes) {
    stateBytes = bytes;
    long missing = bytes + bytes / RESERVE_DIVISOR - getUsed();
    if (missing > 0 && acquireMemory(missing + STEP_BYTES) < missing) {
      return false;
    }
    return !wanted && bytes <= maxBytes;
  }

  public boolean isWorthSpilling() {
    return stateBytes > Math.min(SMALLEST_SPILL_BYTES, maxBytes);
  }

  /** Leaves room for the operator that the state's rows are about to be handed to. */
  public long releaseReserve() {
    long reserve = Math.max(0, getUsed() - stateBytes);
    freeMemory(reserve);
    return reserve;
  }

  /** Keeps no more than a state of this size needs, and no reserve. */
  public void shrinkTo(long bytes) {
    stateBytes = bytes;
    wanted = false;
    releaseReserve();
  }

  /** Never waits, because Spark calls it with a lock that the state's user may be waiting for. */
  @Override
  @SuppressWarnings("ReferenceEquality")
  public long spill(long size, MemoryConsumer trigger) {
    if (trigger == this) {
      return 0;
    }
    wanted = true;
    long held = getUsed();
    if (releaseReserve() == 0 && !inUse.isHeldByCurrentThread() && inUse.tryLock()) {
      try {
        spill.run();
      } finally {
        inUse.unlock();
      }
    }
    return held - getUsed();
  }
}
