package io.sparkragged.udf.internal.exec.aggregate;

import io.sparkragged.udf.internal.exec.batch.TaskIterator;
import java.util.NoSuchElementException;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.spark.sql.catalyst.InternalRow;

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

  private final SpilledGroups spilled;
  private boolean hasSpilled;
  private int nextGroup;
  private int endGroup;

  /** The rows left of the last fill, whether their groups are in memory or spilled. */
  private int rowsLeft;

  private Progress progress = Progress.FULL;

  /** Why {@link #fill} has returned. */
  enum Progress {
    /** There are blocks to give, after which the groups take more input. */
    PAUSED,
    /** The groups are to be given now, and more input may be left. */
    FULL,
    DONE
  }

  AggregateIterator(AggregateTask plan) {
    this.plan = plan;
    memory = new GroupMemory(task, plan.maxGroupBytes(), this::spillIfIdle);
    groups = new Groups(plan);
    spilled = new SpilledGroups(plan, task);
  }

  /** Adds input to the groups. */
  abstract Progress fill();

  /** Tells whether rows that bypass the groups are waiting. They are given first. */
  boolean hasBlock() {
    return false;
  }

  InternalRow takeBlock() {
    throw new NoSuchElementException();
  }

  /** Called for each group in turn, from 0 again whenever the groups are new ones. */
  abstract InternalRow row(int group);

  @Override
  protected final void advance() {
    inUse.lock();
    try {
      while (!isReady() && progress != Progress.DONE) {
        if (progress != Progress.PAUSED) {
          dropAll();
        }
        progress = fill();
        recordPeakMemory();
        if (progress != Progress.PAUSED) {
          memory.releaseReserve();
          beginGiving();
        }
      }
    } finally {
      inUse.unlock();
    }
  }

  @Override
  protected final boolean isReady() {
    return rowsLeft > 0 || hasBlock();
  }

  private void beginGiving() {
    endGroup = groups.size();
    rowsLeft = endGroup;
  }

  @Override
  protected final InternalRow takeRow() {
    inUse.lock();
    try {
      plan.metrics().rows().add(1);
      if (hasBlock()) {
        return takeBlock();
      } else if (nextGroup == endGroup) {
        dropGroups();
        spilled.readBatch(groups);
        endGroup = groups.size();
      }
      rowsLeft--;
      return row(nextGroup++);
    } finally {
      inUse.unlock();
    }
  }

  /** Moves the groups from {@code firstGroup} on to disk, and frees the memory of all. */
  final void spillTo(SpilledGroups disk, int firstGroup) {
    disk.write(groups, firstGroup);
    dropGroups();
  }

  /** Never waits, because Spark calls it with a lock that the groups' user may be waiting for. */
  private void spillIfIdle() {
    if (inUse.isHeldByCurrentThread() || !inUse.tryLock()) {
      return;
    }
    try {
      if (progress == Progress.PAUSED) {
        progress = Progress.FULL;
        beginGiving();
      }
      if (nextGroup == endGroup) {
        dropGroups();
      } else if (!hasSpilled) {
        plan.spills().add(1);
        spillTo(spilled, nextGroup);
        hasSpilled = true;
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
    spilled.close();
    hasSpilled = false;
  }

  private void dropGroups() {
    groups = new Groups(plan);
    nextGroup = 0;
    endGroup = 0;
    memory.releaseAll();
  }
}
