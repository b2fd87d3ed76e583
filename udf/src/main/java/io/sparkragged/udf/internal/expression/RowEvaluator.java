package io.sparkragged.udf.internal.expression;

import io.sparkragged.kernels.KernelContext;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.udf.internal.arrow.Appender;
import io.sparkragged.udf.internal.arrow.RowBuffer;
import io.sparkragged.udf.internal.arrow.ValueWriter;
import io.sparkragged.udf.internal.arrow.Workspace;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/** Runs a kernel on one row at a time, in Arrow buffers that it keeps until the task ends. */
public final class RowEvaluator {
  /** Buffers that one unusual row has grown past this are not kept for the rows after it. */
  private static final long MAX_KEPT_BYTES = 4L << 20;

  private final BoundFunction function;
  private final List<Expression> inputs;
  private final ValueWriter writer;
  private @Nullable Buffers buffers;
  private @Nullable TaskContext owner;

  RowEvaluator(BoundFunction function, List<Expression> inputs) {
    this.function = function;
    this.inputs = inputs;
    writer = ValueWriter.create(function.resultType());
  }

  @Nullable Object evaluate(InternalRow row) {
    Object[] values = new Object[inputs.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = inputs.get(i).eval(row);
    }
    return apply(values);
  }

  /**
   * Returns the result in memory of its own, as callers such as {@code zip_with} keep it uncopied.
   *
   * <p>It is synchronized because a thread that feeds a Python worker can outlive its task.
   */
  public synchronized @Nullable Object apply(Object[] values) {
    boolean keep = ownedByRunningTask();
    if (buffers == null) {
      buffers = new Buffers();
    }
    try {
      return buffers.apply(new GenericInternalRow(values));
    } finally {
      if (!keep || buffers.workspace.allocator().getAllocatedMemory() > MAX_KEPT_BYTES) {
        release();
      }
    }
  }

  /** On the driver no task's end would free the buffers, so there they last for one call. */
  @SuppressWarnings("ReferenceEquality")
  private boolean ownedByRunningTask() {
    TaskContext task = TaskContext.get();
    if (task != null && task != owner && !task.isCompleted()) {
      owner = task;
      task.addTaskCompletionListener(
          (org.apache.spark.util.TaskCompletionListener) ended -> disown());
    }
    return task != null && task == owner;
  }

  private synchronized void disown() {
    owner = null;
    release();
  }

  private void release() {
    if (buffers != null) {
      buffers.workspace.close();
      buffers = null;
    }
  }

  private final class Buffers {
    private final Workspace workspace = new Workspace();
    private final KernelContext context = function.newContext(workspace, Long.MAX_VALUE);
    private final Appender[] appenders =
        inputs.stream()
            .map(input -> workspace.newAppender(input.dataType()))
            .toArray(Appender[]::new);
    private final FieldVector[] vectors = new FieldVector[appenders.length];
    private final RowBuffer out = new RowBuffer();

    @Nullable Object apply(InternalRow values) {
      for (int i = 0; i < appenders.length; i++) {
        appenders[i].clear();
        appenders[i].append(values, i);
        vectors[i] = appenders[i].finish();
      }
      Column result = new Column(function.apply(vectors, context));
      out.clear();
      writer.writeField(out, out.extendWithZeros(2L * Long.BYTES), 1, 0, result, 0);
      UnsafeRow row = new UnsafeRow(1);
      row.pointTo(out.toByteArray(), out.size());
      return row.get(0, function.resultType());
    }
  }
}
