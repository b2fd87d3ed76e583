package io.sparkragged.bridge.internal.convert;

import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;

/**
 * Charges an allocator's memory to its task, so that Spark's operators spill to make room for it.
 *
 * <p>A batch cannot spill, so it goes ahead even if Spark has nothing left to grant, and yields its
 * grant to an operator that would fail without. What ends it is the {@link DirectMemory} limit,
 * which all tasks of the JVM share.
 */
final class ArrowAccount extends MemoryConsumer implements AllocationListener {
  /** Memory is taken from Spark in steps, since each one takes the lock that all tasks share. */
  private static final long STEP_BYTES = 256L << 10;

  private final TaskContext task;
  private final BufferAllocator allocator;

  ArrowAccount(TaskContext task, BufferAllocator parent, String name) {
    super(task.taskMemoryManager(), task.taskMemoryManager().getTungstenMemoryMode());
    this.task = task;
    allocator = parent.newChildAllocator(name, this, 0, Long.MAX_VALUE);
  }

  BufferAllocator allocator() {
    return allocator;
  }

  @Override
  public void onPreAllocation(long bytes) {
    long missing = allocator.getAllocatedMemory() + bytes - getUsed();
    // A thread that outlives its task must take nothing, as Spark would never get it back.
    if (missing > 0 && !task.isCompleted()) {
      count(acquireMemory(missing + STEP_BYTES));
    }
    DirectMemory.checkRoom(bytes);
  }

  @Override
  public void onRelease(long bytes) {
    long spare = getUsed() - allocator.getAllocatedMemory();
    if (spare > 2 * STEP_BYTES) {
      giveBack(spare - STEP_BYTES);
    }
  }

  void close() {
    giveBack(getUsed());
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public long spill(long size, MemoryConsumer trigger) {
    return trigger == this ? 0 : giveBack(size);
  }

  private long giveBack(long atMost) {
    // Spark holds this lock when it asks for a spill, which another thread of the task can cause.
    synchronized (task.taskMemoryManager()) {
      long bytes = Math.min(atMost, getUsed());
      freeMemory(bytes);
      count(-bytes);
      return bytes;
    }
  }

  private void count(long granted) {
    if (getMode() == MemoryMode.OFF_HEAP) {
      DirectMemory.addOffHeapGrant(granted);
    }
  }
}
