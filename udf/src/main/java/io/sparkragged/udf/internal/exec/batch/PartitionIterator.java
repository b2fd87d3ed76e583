package io.sparkragged.udf.internal.exec.batch;

import io.sparkragged.bridge.internal.BadDataException;
import io.sparkragged.bridge.internal.Settings;
import io.sparkragged.bridge.internal.convert.RowBuffer;
import io.sparkragged.bridge.internal.convert.ValueWriter;
import io.sparkragged.kernels.RaggedException;
import io.sparkragged.kernels.internal.aggregate.PartitionKernel;
import io.sparkragged.kernels.internal.memory.Column;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Feeds one partition to a {@link PartitionKernel}, and gives the rows that it makes. */
public final class PartitionIterator extends TaskIterator {
  /** Bounds what a kernel keeps on the heap for a buffer of very short rows. */
  private static final int MAX_BUFFER_ROWS = 1 << 17;

  private final Plan plan;
  private final PartitionKernel kernel;
  private final BatchSource source;
  private final int maxRows;
  private final FileRanges files = new FileRanges();
  private final ValueWriter[] writers;
  private final RowBuffer buffer = new RowBuffer();
  private final UnsafeRow output;
  private Column[] results = {};
  private int resultRows;
  private int position;

  /**
   * What all tasks of an operator share.
   *
   * @param inputs the kernel's columns, bound to those of the partition
   */
  public record Plan(
      PartitionKernel.Factory kernels,
      List<Expression> inputs,
      StructType result,
      BatchLimits limits,
      int maxRowElements,
      OperatorMetrics metrics)
      implements Serializable {}

  public PartitionIterator(
      Plan plan, scala.collection.Iterator<?> input, boolean columnar, int partition) {
    this.plan = plan;
    List<DataType> types = Arrays.stream(plan.result.fields()).map(StructField::dataType).toList();
    writers = types.stream().map(ValueWriter::create).toArray(ValueWriter[]::new);
    output = new UnsafeRow(writers.length);
    long cached = plan.limits.inputBytes();
    kernel =
        plan.kernels.create(
            new PartitionKernel.Context(
                partition,
                workspace.allocator(),
                () -> workspace.newStorages(types),
                cached,
                plan.maxRowElements));
    long buffered = plan.kernels.bufferBytes();
    maxRows = buffered > 0 ? MAX_BUFFER_ROWS : plan.limits.rows();
    BatchSource.Plan reading =
        new BatchSource.Plan(plan.inputs, List.of(), buffered > 0 ? buffered : cached);
    source = BatchSource.of(input, columnar, reading, partition, workspace);
  }

  @Override
  protected boolean isReady() {
    return position < resultRows;
  }

  @Override
  protected InternalRow takeRow() {
    int fields = writers.length;
    buffer.clear();
    buffer.extendWithZeros(UnsafeRow.calculateBitSetWidthInBytes(fields) + 8L * fields);
    for (int i = 0; i < fields; i++) {
      writers[i].writeField(buffer, 0, fields, i, results[i], position);
    }
    position++;
    plan.metrics.rows().add(1);
    return buffer.point(output, 0, buffer.size());
  }

  @Override
  protected void advance() {
    while (!isReady()) {
      task.killTaskIfInterrupted();
      Column[] made = nextResults();
      if (made != null) {
        results = made;
        resultRows = made[0].size();
        position = 0;
      } else if (source.isExhausted()) {
        return;
      } else {
        addBatch();
      }
    }
  }

  private Column @Nullable [] nextResults() {
    long started = System.nanoTime();
    try {
      return kernel.next();
    } catch (RaggedException e) {
      throw new BadDataException(Settings.nameIn(String.valueOf(e.getMessage())), 0);
    } finally {
      measure(started);
    }
  }

  private void addBatch() {
    files.beginBatch();
    source.loadAcrossBatches(maxRows, files::endRange);
    files.endBatch();
    Column[] batch = new Column[plan.inputs.size()];
    Arrays.setAll(batch, input -> new Column(source.vector(input)));
    long started = System.nanoTime();
    try {
      kernel.add(batch, source.isExhausted());
    } catch (RaggedException e) {
      files.makeCurrent(e.row());
      throw new BadDataException(String.valueOf(e.getMessage()), e.row());
    }
    plan.metrics.batches().add(1);
    measure(started);
  }

  private void measure(long started) {
    plan.metrics.kernelTime().add(System.nanoTime() - started);
    plan.metrics.recordPeakMemory(workspace.allocator().getPeakMemoryAllocation());
  }
}
