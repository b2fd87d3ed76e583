package io.sparkragged.udf.internal.exec.batch;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.vectorized.ColumnVector;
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

  /** Returns these rows with more columns: the {@code bigint} fields of a call for each row. */
  public SelectedRows withNumbers(UnsafeProjection next, int fieldCount) {
    ColumnVector[] columns = new ColumnVector[batch.numCols() + fieldCount];
    OnHeapColumnVector[] added = new OnHeapColumnVector[fieldCount];
    Arrays.setAll(added, field -> new OnHeapColumnVector(batch.numRows(), DataTypes.LongType));
    Arrays.setAll(columns, i -> i < batch.numCols() ? batch.column(i) : added[i - batch.numCols()]);
    InternalRow nothing = InternalRow.empty();
    for (int index = 0; index < count; index++) {
      UnsafeRow numbers = next.apply(nothing);
      for (int field = 0; field < fieldCount; field++) {
        added[field].putLong(row(index), numbers.getLong(field));
      }
    }
    return new SelectedRows(new ColumnarBatch(columns, batch.numRows()), rows, count);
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
