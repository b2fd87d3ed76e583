package io.sparkragged.udf.internal.exec.batch;

import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * A scan's batch, and those of its rows that a filter keeps. Nothing is copied to leave one out.
 */
public final class SelectedRows {
  final ColumnarBatch batch;
  final int count;
  private final int @Nullable [] rows;

  /** Selects every row. A scan reuses its batch object, so the row count is taken at once. */
  public SelectedRows(ColumnarBatch batch) {
    this(batch, null, batch.numRows());
  }

  /** Takes the positions of the rows in ascending order. */
  SelectedRows(ColumnarBatch batch, int @Nullable [] rows, int count) {
    this.batch = batch;
    this.rows = rows;
    this.count = count;
  }

  /** Returns the position in the batch of a selected row. */
  int row(int index) {
    return rows == null ? index : rows[index];
  }

  /** Returns the index, at most {@code limit}, up to which the rows follow on without a gap. */
  int endOfRun(int index, int limit) {
    if (rows == null) {
      return limit;
    }
    int end = index + 1;
    while (end < limit && rows[end] == rows[end - 1] + 1) {
      end++;
    }
    return end;
  }
}
