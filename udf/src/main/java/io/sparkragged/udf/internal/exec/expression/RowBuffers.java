package io.sparkragged.udf.internal.exec.expression;

import io.sparkragged.bridge.internal.convert.Appender;
import io.sparkragged.bridge.internal.convert.RowBuffer;
import io.sparkragged.bridge.internal.convert.ValueWriter;
import io.sparkragged.bridge.internal.convert.Workspace;
import io.sparkragged.kernels.internal.memory.Column;
import java.util.List;
import java.util.function.Function;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * Arrow batches of one row, for an expression that Spark evaluates a row at a time. They are kept
 * until the task ends.
 */
final class RowBuffers<T> {
  /** Buffers that one unusual row has grown past this are not kept for the rows after it. */
  private static final long MAX_KEPT_BYTES = 4L << 20;

  private final List<DataType> inputTypes;
  private final DataType resultType;
  private final Function<Workspace, T> newTarget;
  private final ValueWriter writer;
  private @Nullable Buffers buffers;
  private @Nullable TaskContext owner;

  /** {@code newTarget} makes what results are written to. */
  RowBuffers(List<Expression> inputs, DataType resultType, Function<Workspace, T> newTarget) {
    inputTypes = inputs.stream().map(Expression::dataType).toList();
    this.resultType = resultType;
    this.newTarget = newTarget;
    writer = ValueWriter.create(resultType);
  }

  static Object[] evaluate(List<Expression> inputs, InternalRow row) {
    Object[] values = new Object[inputs.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = inputs.get(i).eval(row);
    }
    return values;
  }

  /** It is synchronized because a thread that feeds a Python worker can outlive its task. */
  synchronized @Nullable Object use(Function<Buffers, @Nullable Object> work) {
    boolean keep = ownedByRunningTask();
    if (buffers == null) {
      buffers = new Buffers();
    }
    try {
      return work.apply(buffers);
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
    if (task != null) {
      // A lambda can make millions of calls within one row, and Spark looks only between rows.
      task.killTaskIfInterrupted();
    }
    if (task != null && task != owner && !task.isCompleted()) {
      owner = task;
      task.addTaskCompletionListener((TaskCompletionListener) ended -> disown());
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

  final class Buffers {
    private final Workspace workspace = new Workspace();
    private final Appender[] appenders =
        inputTypes.stream().map(workspace::newAppender).toArray(Appender[]::new);
    private final FieldVector[] vectors = new FieldVector[appenders.length];
    private final RowBuffer out = new RowBuffer();
    final T target = newTarget.apply(workspace);

    FieldVector[] toArrow(Object[] values) {
      InternalRow row = new GenericInternalRow(values);
      for (int i = 0; i < appenders.length; i++) {
        appenders[i].clear();
        appenders[i].append(row, i);
        vectors[i] = appenders[i].finish();
      }
      return vectors;
    }

    /** Gives the value memory of its own, as callers such as {@code zip_with} keep it uncopied. */
    @Nullable Object toSpark(Column result) {
      out.clear();
      writer.writeField(out, out.extendWithZeros(2L * Long.BYTES), 1, 0, result, 0);
      UnsafeRow row = new UnsafeRow(1);
      row.pointTo(out.toByteArray(), out.size());
      return row.get(0, resultType);
    }
  }
}
