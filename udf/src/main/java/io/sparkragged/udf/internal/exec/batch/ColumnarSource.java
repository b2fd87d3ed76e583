package io.sparkragged.udf.internal.exec.batch;

import io.sparkragged.bridge.internal.convert.Workspace;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Takes batches straight from a columnar scan's vectors, and copies only the selected rows. */
final class ColumnarSource extends BatchSource {
  /** Rows are taken in steps that double from this, so that long ones overshoot by little. */
  private static final int FIRST_STEP = 8;

  private final scala.collection.Iterator<SelectedRows> batches;
  private SelectedRows rows = new SelectedRows(new ColumnarBatch(new ColumnVector[0], 0));
  private int first;
  private int next;

  ColumnarSource(
      scala.collection.Iterator<SelectedRows> batches,
      Plan plan,
      int partition,
      Workspace workspace) {
    super(plan, partition, workspace);
    this.batches = batches;
  }

  /** The scan's batch stays valid until the next one is taken, so nothing had to be copied. */
  @Override
  public UnsafeRow carried(int row) {
    return carry.apply(row(first + row));
  }

  @Override
  void fill(int maxRows) {
    while (next == rows.count) {
      if (!batches.hasNext()) {
        return;
      }
      rows = batches.next();
      next = 0;
    }
    first = next;
    int wanted = Math.min(maxRows, rows.count - first);
    boolean failed = false;
    while (count < wanted && inputBytes() < maxBytes && !failed) {
      int stepEnd = next + Math.min(wanted - count, Math.max(FIRST_STEP, count));
      int reached = computesInputs() ? appendComputedUpTo(stepEnd) : stepEnd;
      appendColumnsUpTo(reached);
      failed = reached < stepEnd;
      next = reached;
      count = next - first;
    }
  }

  private InternalRow row(int index) {
    return rows.batch.getRow(rows.row(index));
  }

  private void appendColumnsUpTo(int stepEnd) {
    for (int start = next, end; start < stepEnd; start = end) {
      end = rows.endOfRun(start, stepEnd);
      int from = rows.row(start);
      for (int input = 0; input < appenders.length; input++) {
        if (ordinals[input] >= 0) {
          appenders[input].appendRange(
              rows.batch.column(ordinals[input]), from, from + end - start);
        }
      }
    }
  }

  private int appendComputedUpTo(int stepEnd) {
    for (int row = next; row < stepEnd; row++) {
      InternalRow computed;
      try {
        computed = compute(row(row));
      } catch (RuntimeException e) {
        failLater(e);
        return row;
      }
      appendComputed(computed);
    }
    return stepEnd;
  }
}
