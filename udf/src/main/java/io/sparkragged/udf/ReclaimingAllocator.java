package io.sparkragged.udf;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.AllocationReservation;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.BufferManager;
import org.apache.arrow.memory.ForeignAllocation;
import org.apache.arrow.memory.ReferenceManager;
import org.jspecify.annotations.Nullable;

/**
 * An allocator that can take its memory back. Arrow's own only counts bytes, so what a user's
 * function leaves behind would be lost to the executor for good.
 */
final class ReclaimingAllocator implements BufferAllocator {
  private final BufferAllocator inner;
  private final @Nullable ReclaimingAllocator parent;
  private final List<ReferenceManager> allocations = new ArrayList<>();
  private final List<ReclaimingAllocator> children = new ArrayList<>();
  private boolean reclaimed;

  ReclaimingAllocator(BufferAllocator parent, String name) {
    this(parent.newChildAllocator(name, 0, Long.MAX_VALUE), (ReclaimingAllocator) null);
  }

  private ReclaimingAllocator(BufferAllocator inner, @Nullable ReclaimingAllocator parent) {
    this.inner = inner;
    this.parent = parent;
  }

  /** Frees all that is still allocated, and closes this allocator and its children. */
  synchronized void reclaim() {
    reclaimed = true;
    for (ReferenceManager allocation : allocations) {
      if (allocation.getRefCount() > 0) {
        allocation.release(allocation.getRefCount());
      }
    }
    children.forEach(ReclaimingAllocator::reclaim);
    inner.close();
  }

  /**
   * Arrow counts references for each pair of allocation and allocator. Vectors name this object as
   * theirs, so the buffer is moved here, and all references to it are then in one count.
   */
  @Override
  public synchronized ArrowBuf buffer(long size) {
    if (reclaimed) {
      throw new BrokenRule("it used the allocator of an earlier batch");
    } else if (size == 0) {
      return getEmpty();
    }
    try (ArrowBuf allocated = inner.buffer(size)) {
      ArrowBuf moved = allocated.getReferenceManager().retain(allocated, this);
      allocations.add(moved.getReferenceManager());
      return moved;
    }
  }

  @Override
  public ArrowBuf buffer(long size, @Nullable BufferManager manager) {
    return manager == null ? buffer(size) : inner.buffer(size, manager);
  }

  @Override
  public BufferAllocator newChildAllocator(String name, long reservation, long limit) {
    return newChildAllocator(name, getListener(), reservation, limit);
  }

  @Override
  public synchronized BufferAllocator newChildAllocator(
      String name, AllocationListener listener, long reservation, long limit) {
    ReclaimingAllocator child =
        new ReclaimingAllocator(inner.newChildAllocator(name, listener, reservation, limit), this);
    children.add(child);
    return child;
  }

  /** Arrow cannot free into an allocator that has failed to close, so a leaking one stays open. */
  @Override
  public void close() {
    if (parent == null) {
      throw new BrokenRule("it closed the batch's allocator, which is only lent to it");
    } else if (getAllocatedMemory() == 0) {
      reclaim();
    }
  }

  @Override
  public @Nullable BufferAllocator getParentAllocator() {
    return parent == null ? inner.getParentAllocator() : parent;
  }

  @Override
  public BufferAllocator getRoot() {
    return inner.getRoot();
  }

  @Override
  public Collection<BufferAllocator> getChildAllocators() {
    return inner.getChildAllocators();
  }

  @Override
  public ArrowBuf wrapForeignAllocation(ForeignAllocation allocation) {
    return inner.wrapForeignAllocation(allocation);
  }

  @Override
  public AllocationReservation newReservation() {
    return inner.newReservation();
  }

  @Override
  public long getAllocatedMemory() {
    return inner.getAllocatedMemory();
  }

  @Override
  public long getLimit() {
    return inner.getLimit();
  }

  @Override
  public void setLimit(long limit) {
    inner.setLimit(limit);
  }

  @Override
  public long getInitReservation() {
    return inner.getInitReservation();
  }

  @Override
  public long getPeakMemoryAllocation() {
    return inner.getPeakMemoryAllocation();
  }

  @Override
  public long getHeadroom() {
    return inner.getHeadroom();
  }

  @Override
  public boolean forceAllocate(long size) {
    return inner.forceAllocate(size);
  }

  @Override
  public void releaseBytes(long size) {
    inner.releaseBytes(size);
  }

  @Override
  public AllocationListener getListener() {
    return inner.getListener();
  }

  @Override
  public ArrowBuf getEmpty() {
    return inner.getEmpty();
  }

  @Override
  public String getName() {
    return inner.getName();
  }

  @Override
  public boolean isOverLimit() {
    return inner.isOverLimit();
  }

  @Override
  public String toVerboseString() {
    return inner.toVerboseString();
  }

  @Override
  public void assertOpen() {
    inner.assertOpen();
  }
}
