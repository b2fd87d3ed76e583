package io.sparkragged.udf.internal.exec.aggregate;

import io.sparkragged.udf.internal.exec.batch.TaskIterator;
import io.sparkragged.udf.internal.exec.spill.HeapAccount;
import io.sparkragged.udf.internal.exec.spill.SpillFile;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/**
 * One side of a shuffle: fills groups as far as memory allows, gives a row for each, and repeats.
 * If the next operator needs their memory meanwhile, the groups still to be given go through disk.
 */
abstract class AggregateIterator extends TaskIterator {
  final AggregateTask plan;
  final HeapAccount memory;
  final PartialRows partialRows;
  Groups groups;

  private @Nullable SpillFile spilled;

  /** A row of the spill file that begins the next batch of groups. */
  private @Nullable UnsafeRow pending;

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
    memory = new HeapAccount(task, plan.maxGroupBytes(), this::spill);
    groups = new Groups(plan);
    partialRows = new PartialRows(plan);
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
    memory.beginUse();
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
      memory.endUse();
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
    memory.beginUse();
    try {
      plan.metrics().rows().add(1);
      if (hasBlock()) {
        return takeBlock();
      } else if (nextGroup == endGroup) {
        dropGroups();
        readBatch(Objects.requireNonNull(spilled));
        endGroup = groups.size();
      }
      rowsLeft--;
      return row(nextGroup++);
    } finally {
      memory.endUse();
    }
  }

  private void readBatch(SpillFile file) {
    for (pending = pending == null ? file.readRow(plan.partialFields()) : pending;
        pending != null;
        pending = file.readRow(plan.partialFields())) {
      boolean isFull =
          groups.size() >= plan.limits().rows() || groups.bytes() >= plan.limits().bytes();
      if (isFull
          && groups.size() > 0
          && !partialRows.keyOf(pending).equals(groups.keys.key(groups.size() - 1))) {
        return;
      }
      partialRows.mergeStates(pending, groups);
    }
  }

  /** The next operator still holds the last row that was given, so this makes its own. */
  private void spillRest() {
    plan.spills().add(1);
    spilled = new SpillFile(task);
    PartialRows rows = new PartialRows(plan);
    for (int group = nextGroup; group < endGroup; group++) {
      rows.spill(groups, group, spilled);
    }
    spilled.endWriting();
    task.taskMetrics().incMemoryBytesSpilled(groups.bytes());
    dropGroups();
  }

  private void spill() {
    if (progress == Progress.PAUSED) {
      progress = Progress.FULL;
      beginGiving();
    }
    if (nextGroup == endGroup) {
      dropGroups();
    } else if (spilled == null) {
      spillRest();
    }
  }

  /** Accounts for the groups, and tells whether they may grow further. */
  final boolean hasRoom() {
    return memory.admits(groups.bytes()) && !groups.keys.isFull();
  }

  final void recordPeakMemory() {
    plan.metrics()
        .recordPeakMemory(groups.bytes() + workspace.allocator().getPeakMemoryAllocation());
  }

  @Override
  protected void release() {
    memory.beginUse();
    try {
      dropAll();
    } finally {
      memory.endUse();
    }
  }

  private void dropAll() {
    dropGroups();
    if (spilled != null) {
      spilled.close();
      spilled = null;
      pending = null;
    }
  }

  final void dropGroups() {
    groups = new Groups(plan);
    nextGroup = 0;
    endGroup = 0;
    memory.shrinkTo(0);
  }
}
