package io.sparkragged.udf.internal.exec.aggregate;

import io.sparkragged.bridge.internal.convert.Appender;
import io.sparkragged.bridge.internal.convert.RowBuffer;
import io.sparkragged.bridge.internal.convert.ValueWriter;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.kernels.BatchTooLargeException;
import io.sparkragged.kernels.RaggedException;
import io.sparkragged.kernels.internal.aggregate.FrameKernel;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.Selection;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Storage;
import io.sparkragged.udf.internal.exec.batch.BatchLimits;
import io.sparkragged.udf.internal.exec.batch.OperatorMetrics;
import io.sparkragged.udf.internal.exec.batch.TaskIterator;
import io.sparkragged.udf.internal.exec.expression.ResolvedCall;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Adds to each row of sorted window partitions an aggregate of its sliding frame. It holds the rows
 * that a batch's frames reach, and hands the kernel their inputs together with the frames' bounds.
 */
public final class FrameIterator extends TaskIterator {
  /** Results stay in the processor's cache until they are copied to rows. */
  private static final long RESULT_BYTES = 512 << 10;

  private final scala.collection.Iterator<InternalRow> input;
  private final ResolvedCall call;
  private final BatchLimits limits;
  private final OperatorMetrics metrics;
  private final UnsafeProjection toBounds;
  private final UnsafeProjection toInputs;
  private final UnsafeProjection toOutputWithoutResult;
  private final List<Appender> appenders;
  private final Storage target;
  private final ValueWriter writer;
  private final RowBuffer buffer = new RowBuffer();
  private final UnsafeRow output;
  private final List<Held> held = new ArrayList<>();
  private @Nullable Column results;
  private int targetRows;

  // These count the rows of the whole input.
  private long firstHeld;
  private long partitionStart;
  private long resultsFrom;
  private long resultsTo;
  private long next;

  /** The first row whose frame may reach rows that have not been read. */
  private long firstOpen;

  private static final class Held {
    /** It is dropped once it has been given, as it may hold the lists of other calls. */
    @Nullable UnsafeRow output;

    final UnsafeRow inputs;
    long start;
    long end;

    Held(UnsafeRow output, UnsafeRow inputs) {
      this.output = output;
      this.inputs = inputs;
    }
  }

  /**
   * Expressions that are bound to the input's columns.
   *
   * @param bounds a row's position in its window partition, and where its frame starts and ends
   * @param carried the fields of an output row that stand before the result
   */
  public record Plan(
      ResolvedCall call,
      List<Expression> bounds,
      List<Expression> inputs,
      List<Expression> carried,
      BatchLimits limits,
      OperatorMetrics metrics)
      implements Serializable {}

  public FrameIterator(Plan plan, scala.collection.Iterator<InternalRow> input) {
    this.input = input;
    call = plan.call();
    limits = plan.limits();
    metrics = plan.metrics();
    toBounds = UnsafeProjection.create(Scala.<Expression>seq(plan.bounds()));
    toInputs = UnsafeProjection.create(Scala.<Expression>seq(plan.inputs()));
    List<Expression> fields = new ArrayList<>(plan.carried());
    fields.add(new Literal(null, DataTypes.LongType));
    toOutputWithoutResult = UnsafeProjection.create(Scala.<Expression>seq(fields));
    output = new UnsafeRow(fields.size());
    appenders = plan.inputs().stream().map(each -> workspace.newAppender(each.dataType())).toList();
    target = new Storage(workspace.newVector(call.resultType()));
    writer = ValueWriter.create(call.resultType());
    targetRows = limits.rows();
  }

  @Override
  protected boolean isReady() {
    return next < resultsTo;
  }

  @Override
  protected InternalRow takeRow() {
    buffer.clear();
    buffer.append(Objects.requireNonNull(held(next).output));
    held(next).output = null;
    int fields = output.numFields();
    writer.writeField(
        buffer,
        0,
        fields,
        fields - 1,
        Objects.requireNonNull(results),
        (int) (next++ - resultsFrom));
    metrics.rows().add(1);
    return buffer.point(output, 0, buffer.size());
  }

  @Override
  protected void advance() {
    task.killTaskIfInterrupted();
    if (next > firstHeld) {
      long needed = Math.min(next, held(next - 1).start);
      held.subList(0, (int) (needed - firstHeld)).clear();
      firstHeld = needed;
    }
    // Every batch sorts the held rows again, so a wide frame gets as wide a batch.
    targetRows =
        (int) Math.min(Math.max(limits.rows(), held.size()), targetRows + targetRows / 8 + 1L);
    long bytes = 0;
    while (firstOpen - next < (bytes < limits.bytes() ? targetRows : 1) && input.hasNext()) {
      bytes += hold(input.next());
    }
    if (!input.hasNext()) {
      endPartition();
    }
    if (next < firstOpen) {
      compute((int) Math.min(targetRows, firstOpen - next));
    }
  }

  private int hold(InternalRow row) {
    UnsafeRow bounds = toBounds.apply(row);
    if (bounds.getLong(0) == 0) {
      endPartition();
    }
    UnsafeRow carried = toOutputWithoutResult.apply(row).copy();
    Held added = new Held(carried, toInputs.apply(row).copy());
    added.end = partitionStart + Math.max(0, bounds.getLong(2));
    added.start = Math.min(added.end, partitionStart + Math.max(0, bounds.getLong(1)));
    held.add(added);
    while (firstOpen < rowsRead() && held(firstOpen).end <= rowsRead()) {
      firstOpen++;
    }
    return carried.getSizeInBytes() + added.inputs.getSizeInBytes();
  }

  private void endPartition() {
    partitionStart = rowsRead();
    for (; firstOpen < partitionStart; firstOpen++) {
      held(firstOpen).start = Math.min(partitionStart, held(firstOpen).start);
      held(firstOpen).end = partitionStart;
    }
  }

  private void compute(int count) {
    long started = System.nanoTime();
    int[] starts = new int[count];
    int[] ends = new int[count];
    Arrays.setAll(starts, row -> (int) (held(next + row).start - firstHeld));
    Arrays.setAll(ends, row -> (int) (held(next + row).end - firstHeld));
    Column[] inputs = new Column[appenders.size()];
    for (int i = 0; i < inputs.length; i++) {
      Appender appender = appenders.get(i);
      appender.clear();
      for (Held row : held.subList(0, ends[count - 1])) {
        appender.append(row.inputs, i);
      }
      inputs[i] = new Column(appender.finish());
    }
    FrameKernel kernel = Objects.requireNonNull(call.aggregate().frames());
    long maxBytes = Math.min(limits.bytes(), Math.max(RESULT_BYTES, 256L * held.size()));
    for (results = null; results == null; ) {
      Batch batch =
          new Batch(
              workspace.allocator(), target, call.maxRowElements(), maxBytes, Selection.ALL, count);
      try {
        results = new Column(kernel.apply(inputs, starts, ends, batch));
      } catch (BatchTooLargeException e) {
        count = e.rowsThatFit();
        targetRows = Math.max(1, count / 2);
      } catch (RaggedException e) {
        throw call.error(String.valueOf(e.getMessage()), 0);
      }
    }
    resultsFrom = next;
    resultsTo = next + count;
    metrics.kernelTime().add(System.nanoTime() - started);
    metrics.batches().add(1);
    metrics.recordPeakMemory(workspace.allocator().getPeakMemoryAllocation());
  }

  private long rowsRead() {
    return firstHeld + held.size();
  }

  private Held held(long row) {
    return held.get((int) (row - firstHeld));
  }
}
