package io.sparkragged.udf.internal.exec.batch;

import io.sparkragged.bridge.internal.convert.Workspace;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Takes batches straight from a columnar scan's vectors. */
final class ColumnarSource extends BatchSource {
  /** Rows are taken in steps that double from this, so that long ones overshoot by little. */
  private static final int FIRST_STEP = 8;

  private final scala.collection.Iterator<ColumnarBatch> batches;
  private ColumnarBatch batch = new ColumnarBatch(new ColumnVector[0], 0);
  private int first;
  private int next;
  private int end;

  ColumnarSource(
      scala.collection.Iterator<ColumnarBatch> batches,
      Plan plan,
      int partition,
      Workspace workspace) {
    super(plan, partition, workspace);
    this.batches = batches;
  }

  /** The scan's batch stays valid until the next one is taken, so nothing had to be copied. */
  @Override
  public UnsafeRow carried(int row) {
    return carry.apply(batch.getRow(first + row));
  }

  @Override
  void fill(int maxRows) {
    // A scan reuses its batch object, and hasNext() may already overwrite its row count.
    while (next == end) {
      if (!batches.hasNext()) {
        return;
      }
      batch = batches.next();
      next = 0;
      end = batch.numRows();
    }
    first = next;
    int wanted = Math.min(maxRows, end - first);
    boolean failed = false;
    while (count < wanted && inputBytes() < maxBytes && !failed) {
      int stepEnd = next + Math.min(wanted - count, Math.max(FIRST_STEP, count));
      int reached = computesInputs() ? appendComputedUpTo(stepEnd) : stepEnd;
      for (int input = 0; input < appenders.length; input++) {
        if (ordinals[input] >= 0) {
          appenders[input].appendRange(batch.column(ordinals[input]), next, reached);
        }
      }
      failed = reached < stepEnd;
      next = reached;
      count = next - first;
    }
  }

  private int appendComputedUpTo(int stepEnd) {
    for (int row = next; row < stepEnd; row++) {
      InternalRow computed;
      try {
        computed = compute(batch.getRow(row));
      } catch (RuntimeException e) {
        failLater(e);
        return row;
      }
      appendComputed(computed);
    }
    return stepEnd;
  }
}
