package io.sparkragged.udf.internal.exec.aggregate;

import io.sparkragged.udf.internal.exec.batch.BatchLimits;
import io.sparkragged.udf.internal.exec.batch.OperatorMetrics;
import io.sparkragged.udf.internal.exec.expression.ResolvedCall;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.metric.SQLMetric;

/**
 * What a task needs to run either side of an aggregation.
 *
 * @param keys the grouping expressions, bound to the task's input
 * @param spills counts the times that the groups outgrew their memory
 */
public record AggregateTask(
    List<Expression> keys,
    List<ResolvedCall> aggregates,
    BatchLimits limits,
    long maxGroupBytes,
    OperatorMetrics metrics,
    SQLMetric spills)
    implements Serializable {

  /**
   * Turns a partition into partial rows.
   *
   * @param inputs for each aggregate, its inputs and then its filter, which may be a constant true
   */
  public scala.collection.Iterator<InternalRow> accumulate(
      List<List<Expression>> inputs,
      scala.collection.Iterator<?> input,
      boolean columnar,
      int partition) {
    return new PartialIterator(this, inputs, input, columnar, partition);
  }

  /** Turns partial rows into rows of keys and results. */
  public scala.collection.Iterator<InternalRow> merge(
      scala.collection.Iterator<InternalRow> partialRows) {
    return new FinalIterator(this, partialRows);
  }

  /** Returns the key fields of an output row, which are the first of its input. */
  List<Expression> keyFields() {
    return IntStream.range(0, keys.size())
        .<Expression>mapToObj(i -> new BoundReference(i, keys.get(i).dataType(), true))
        .toList();
  }
}
