package io.sparkragged.udf.internal.exec.batch;

import io.sparkragged.bridge.internal.convert.Workspace;
import java.util.NoSuchElementException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.util.TaskCompletionListener;
import scala.collection.AbstractIterator;

/**
 * An operator's rows, whose memory is freed after the last of them or when the task ends.
 *
 * <p>A thread that feeds a script or a Python worker can still be reading then. The memory must not
 * go from under it, so it is left to that thread to free on its way out.
 */
public abstract class TaskIterator extends AbstractIterator<InternalRow> {
  private static final int IDLE = 0;
  private static final int IN_USE = 1;
  private static final int ENDED = 2;

  protected final TaskContext task = TaskContext.get();
  protected final Workspace workspace = new Workspace();

  private final AtomicInteger state = new AtomicInteger(IDLE);

  /** Gets more rows ready, if there are any. The row taken last must stay as it is. */
  protected abstract void advance();

  /** Returns a row that is ready, on the heap. */
  protected abstract InternalRow takeRow();

  /** Tells, without touching any memory, that another row is ready to be taken. */
  protected abstract boolean isReady();

  /** Frees what the subclass holds outside the workspace. */
  protected void release() {}

  protected TaskIterator() {
    task.addTaskCompletionListener((TaskCompletionListener) ended -> end());
  }

  @Override
  public final boolean hasNext() {
    if (isReady()) {
      return state.get() != ENDED;
    }
    if (!state.compareAndSet(IDLE, IN_USE)) {
      return false;
    }
    try {
      advance();
    } finally {
      leave();
    }
    if (!isReady()) {
      // After a coalesce, one task computes many partitions.
      end();
    }
    return state.get() != ENDED;
  }

  @Override
  public final InternalRow next() {
    if (!hasNext() || !state.compareAndSet(IDLE, IN_USE)) {
      throw new NoSuchElementException();
    }
    try {
      return takeRow();
    } finally {
      leave();
    }
  }

  private void leave() {
    if (!state.compareAndSet(IN_USE, IDLE)) {
      free();
    }
  }

  private void end() {
    if (state.getAndSet(ENDED) == IDLE) {
      free();
    }
  }

  private void free() {
    try (workspace) {
      release();
    }
  }
}
