package io.sparkragged.udf.internal.exec.aggregate;

import io.sparkragged.udf.internal.exec.batch.TaskIterator;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * One side of a shuffle: fills groups as far as memory allows, gives a row for each, and repeats.
 * If the next operator needs their memory meanwhile, the groups still to be given go through disk.
 */
abstract class AggregateIterator extends TaskIterator {
  final AggregateTask plan;
  final GroupMemory memory;
  Groups groups;

  /** Held while the groups are in use, since any thread of the task can ask for their memory. */
  private final ReentrantLock inUse = new ReentrantLock();

  private @Nullable SpilledGroups spilled;
  private int nextGroup;
  private int endGroup;

  /** The rows left of the last fill, whether their groups are in memory or spilled. */
  private int rowsLeft;

  private boolean hasMoreInput = true;

  AggregateIterator(AggregateTask plan) {
    this.plan = plan;
    memory = new GroupMemory(task, plan.maxGroupBytes(), this::spillIfIdle);
    groups = new Groups(plan);
  }

  /** Adds input to the groups, and tells whether any may be left. */
  abstract boolean fill();

  /** Called for each group in turn, from 0 again whenever the groups are new ones. */
  abstract InternalRow row(int group);

  @Override
  protected final void advance() {
    inUse.lock();
    try {
      while (rowsLeft == 0 && hasMoreInput) {
        dropAll();
        hasMoreInput = fill();
        recordPeakMemory();
        memory.releaseReserve();
        endGroup = groups.size();
        rowsLeft = endGroup;
      }
    } finally {
      inUse.unlock();
    }
  }

  @Override
  protected final boolean isReady() {
    return rowsLeft > 0;
  }

  @Override
  protected final InternalRow takeRow() {
    inUse.lock();
    try {
      if (nextGroup == endGroup && spilled != null) {
        dropGroups();
        spilled.readBatch(groups, plan.limits());
        endGroup = groups.size();
      }
      plan.metrics().rows().add(1);
      rowsLeft--;
      return row(nextGroup++);
    } finally {
      inUse.unlock();
    }
  }

  /** Moves the groups from {@code firstGroup} on to disk, and frees the memory of all. */
  final SpilledGroups spill(int firstGroup) {
    plan.spills().add(1);
    SpilledGroups file = new SpilledGroups(plan, groups, firstGroup, task);
    dropGroups();
    return file;
  }

  /** Never waits, because Spark calls it with a lock that the groups' user may be waiting for. */
  private void spillIfIdle() {
    if (inUse.isHeldByCurrentThread() || !inUse.tryLock()) {
      return;
    }
    try {
      if (nextGroup == endGroup) {
        dropGroups();
      } else if (spilled == null) {
        spilled = spill(nextGroup);
      }
    } finally {
      inUse.unlock();
    }
  }

  final void recordPeakMemory() {
    plan.metrics()
        .recordPeakMemory(groups.bytes() + workspace.allocator().getPeakMemoryAllocation());
  }

  @Override
  protected void release() {
    inUse.lock();
    try {
      dropAll();
    } finally {
      inUse.unlock();
    }
  }

  private void dropAll() {
    dropGroups();
    if (spilled != null) {
      spilled.close();
      spilled = null;
    }
  }

  private void dropGroups() {
    groups = new Groups(plan);
    nextGroup = 0;
    endGroup = 0;
    memory.releaseAll();
  }
}
