package io.sparkragged.udf.internal.aggregate;

import io.sparkragged.udf.internal.batch.TaskIterator;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * One side of a shuffle: fills groups as far as memory allows, gives a row for each, and repeats.
 */
abstract class AggregateIterator extends TaskIterator {
  final AggregateTask plan;
  final GroupMemory memory;
  Groups groups;

  private int nextGroup;
  private int endGroup;
  private boolean hasMoreInput = true;

  AggregateIterator(AggregateTask plan) {
    this.plan = plan;
    memory = new GroupMemory(task, plan.maxGroupBytes());
    groups = newGroups();
  }

  /** Adds input to the groups, and tells whether any may be left. */
  abstract boolean fill();

  /** Called for each group in turn. */
  abstract InternalRow row(int group);

  @Override
  protected final void advance() {
    while (nextGroup == endGroup && hasMoreInput) {
      dropGroups();
      hasMoreInput = fill();
      recordPeakMemory();
      memory.releaseReserve();
      nextGroup = 0;
      endGroup = groups.size();
    }
  }

  @Override
  protected final boolean isReady() {
    return nextGroup < endGroup;
  }

  @Override
  protected final InternalRow takeRow() {
    plan.metrics().rows().add(1);
    return row(nextGroup++);
  }

  final void dropGroups() {
    groups = newGroups();
    memory.releaseAll();
  }

  final void recordPeakMemory() {
    plan.metrics()
        .recordPeakMemory(groups.bytes() + workspace.allocator().getPeakMemoryAllocation());
  }

  @Override
  protected void release() {
    dropGroups();
  }

  private Groups newGroups() {
    return new Groups(plan.keys().size(), plan.aggregates());
  }
}
