package io.sparkragged.udf.internal.exec.batch;

import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Predicate$;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;

/**
 * Selects the rows of each batch that meet a condition. If the condition fails on a row, the rows
 * before it are handed on first, since a {@code LIMIT} may end the query there.
 */
public final class FilterIterator extends AbstractIterator<SelectedRows> {
  private final scala.collection.Iterator<SelectedRows> batches;
  private final BasePredicate condition;
  private final SQLMetric keptRows;
  private @Nullable RuntimeException failure;

  public FilterIterator(
      scala.collection.Iterator<SelectedRows> batches,
      Expression boundCondition,
      int partition,
      SQLMetric keptRows) {
    this.batches = batches;
    this.keptRows = keptRows;
    condition = Predicate$.MODULE$.create(boundCondition);
    condition.initialize(partition);
  }

  @Override
  public boolean hasNext() {
    if (failure != null) {
      throw failure;
    }
    return batches.hasNext();
  }

  @Override
  public SelectedRows next() {
    SelectedRows input = batches.next();
    ColumnarBatch batch = input.batch;
    int[] rows = new int[input.count];
    int count = 0;
    try {
      for (int index = 0; index < rows.length; index++) {
        int row = input.row(index);
        rows[count] = row;
        count += condition.eval(batch.getRow(row)) ? 1 : 0;
      }
    } catch (RuntimeException e) {
      failure = e;
    }
    keptRows.add(count);
    return count == input.count ? input : new SelectedRows(batch, rows, count);
  }
}
