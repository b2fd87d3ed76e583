package io.sparkragged.udf.internal.exec.batch;

import io.sparkragged.bridge.internal.convert.RowBuffer;
import io.sparkragged.bridge.internal.convert.ValueWriter;
import io.sparkragged.kernels.BatchTooLargeException;
import io.sparkragged.kernels.RaggedException;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.udf.internal.exec.expression.CallTrees;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;

/** Computes a projection over one partition, its calls a batch at a time. */
public sealed class ProjectionIterator extends TaskIterator permits GeneratorIterator {
  private final OperatorMetrics metrics;
  private final KernelProgram program;
  private final BatchSource source;
  private final int maxRows;

  private final int fieldCount;
  private final int[] resultFields;
  private final ValueWriter[] writers;
  private final List<CopiedList> copiedLists = new ArrayList<>();
  final RowBuffer buffer = new RowBuffer();
  private final UnsafeRow output;

  private Column[] results = {};
  private Column[] lists = {};
  private int targetRows;
  private int loaded;
  private int computedFrom;
  private int computedTo;
  private int position;

  /** A scan's list that only passes through. Spark would copy it an element at a time. */
  private record CopiedList(int field, int input, ValueWriter writer) {}

  /** Takes fields that are bound to the input's columns, and batches those that are calls. */
  public ProjectionIterator(
      List<Expression> fields,
      scala.collection.Iterator<?> input,
      boolean columnar,
      int partition,
      BatchLimits limits,
      OperatorMetrics metrics) {
    this.metrics = metrics;
    fieldCount = fields.size();
    output = new UnsafeRow(fieldCount);
    resultFields =
        IntStream.range(0, fieldCount).filter(i -> CallTrees.isCallTree(fields.get(i))).toArray();
    List<Expression> calls = Arrays.stream(resultFields).mapToObj(fields::get).toList();
    writers =
        calls.stream().map(call -> ValueWriter.create(call.dataType())).toArray(ValueWriter[]::new);
    program = new KernelProgram(calls, workspace, limits.bytes());

    // Carried rows have the output's fields, so a result only has to be added in place of its NULL.
    Expression placeholder = new Literal(null, DataTypes.LongType);
    List<Expression> carried = new ArrayList<>(fields);
    Arrays.stream(resultFields).forEach(field -> carried.set(field, placeholder));
    List<Expression> inputs = new ArrayList<>(program.inputs());
    for (int i = 0; columnar && i < fieldCount; i++) {
      if (fields.get(i) instanceof BoundReference column
          && column.dataType() instanceof ArrayType) {
        if (!inputs.contains(column)) {
          inputs.add(column);
        }
        copiedLists.add(
            new CopiedList(i, inputs.indexOf(column), ValueWriter.create(column.dataType())));
        carried.set(i, placeholder);
      }
    }
    BatchSource.Plan plan = new BatchSource.Plan(inputs, carried, limits.inputBytes());
    source = BatchSource.of(input, columnar, plan, partition, workspace);
    maxRows = Math.min(limits.rows(), program.maxRows());
    targetRows = maxRows;
  }

  @Override
  protected boolean isReady() {
    return position < computedTo;
  }

  @Override
  protected InternalRow takeRow() {
    beginRow(carried());
    for (int i = 0; i < writers.length; i++) {
      writers[i].writeField(buffer, 0, fieldCount, resultFields[i], results[i], resultIndex());
    }
    skipRow();
    return endRow();
  }

  /** Returns the fields that are no calls, once for each input row. */
  final UnsafeRow carried() {
    return source.carried(position);
  }

  final Column result(int call) {
    return results[call];
  }

  /** Returns where the input row's entry is in each {@link #result}. */
  final int resultIndex() {
    return position - computedFrom;
  }

  /** Starts an output row with all that passes through from the input row. */
  final void beginRow(UnsafeRow carried) {
    buffer.clear();
    buffer.append(carried);
    for (int i = 0; i < lists.length; i++) {
      CopiedList list = copiedLists.get(i);
      list.writer.writeField(buffer, 0, fieldCount, list.field, lists[i], position);
    }
  }

  final UnsafeRow endRow() {
    metrics.rows().add(1);
    return buffer.point(output, 0, buffer.size());
  }

  /** Moves on to the next input row. */
  final void skipRow() {
    position++;
  }

  @Override
  protected void advance() {
    task.killTaskIfInterrupted();
    if (position == loaded) {
      position = 0;
      computedTo = 0;
      loaded = 0;
      loaded = source.load(targetRows);
      if (loaded == 0) {
        return;
      }
    }
    long started = System.nanoTime();
    computedTo = computeAsFarAsPossible(position + Math.min(targetRows, loaded - position));
    computedFrom = position;
    lists =
        copiedLists.stream()
            .map(list -> new Column(source.vector(list.input)))
            .toArray(Column[]::new);
    metrics.kernelTime().add(System.nanoTime() - started);
    metrics.batches().add(1);
    metrics.recordPeakMemory(workspace.allocator().getPeakMemoryAllocation());
  }

  /**
   * Stops short of a row that would make the batch too large, and of a bad one. The rows before a
   * bad one are handed on first, as they would be by a plan that takes a row at a time.
   */
  private int computeAsFarAsPossible(int end) {
    targetRows = (int) Math.min(maxRows, targetRows + targetRows / 16 + 1L);
    while (true) {
      try {
        results = program.run(source, position, end, loaded);
        return end;
      } catch (BatchTooLargeException e) {
        end = position + e.rowsThatFit();
        targetRows = Math.max(1, e.rowsThatFit() / 2);
      } catch (RaggedException e) {
        if (e.row() == 0) {
          throw e;
        }
        end = position + e.row();
      }
    }
  }
}
