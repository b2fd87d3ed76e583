package io.sparkragged.udf.internal.exec.aggregate;

import io.sparkragged.udf.internal.exec.batch.BatchLimits;
import io.sparkragged.udf.internal.exec.batch.OperatorMetrics;
import io.sparkragged.udf.internal.exec.expression.ResolvedCall;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataType;

/**
 * What a task needs to run either side of an aggregation.
 *
 * <p>A <em>batch</em> has a column for each key, and then for each aggregate its inputs and any
 * filter. A <em>partial row</em> has the keys, a state for each aggregate, and a block. Either the
 * block is NULL, or the states are and the block holds rows of a batch, with the keys of its first.
 * In a spill file, some of a row's states may be NULL.
 *
 * @param keys the grouping expressions, bound to the task's input
 * @param spills counts the times that the groups outgrew their memory
 */
public record AggregateTask(
    List<Expression> keys,
    List<Aggregate> aggregates,
    BatchLimits limits,
    long maxGroupBytes,
    OperatorMetrics metrics,
    SQLMetric spills)
    implements Serializable {

  /** An aggregate, and the types of its columns in a batch. With a filter, that is the last. */
  public record Aggregate(ResolvedCall call, List<DataType> columns, boolean isFiltered)
      implements Serializable {}

  /** An aggregate's result, or with a {@code field} from 0 on, that field of its lists' structs. */
  public record Result(int aggregate, int field) implements Serializable {
    public static final int WHOLE = -1;
  }

  /**
   * Turns a partition into partial rows.
   *
   * @param columns the aggregates' columns of a batch
   * @param reducers into how many partitions the keys are hashed next, or 0 to send no blocks
   */
  public scala.collection.Iterator<InternalRow> accumulate(
      List<Expression> columns,
      int reducers,
      scala.collection.Iterator<?> input,
      boolean columnar,
      int partition) {
    return new PartialIterator(this, columns, reducers, input, columnar, partition);
  }

  /** Turns partial rows into rows of keys and results. */
  public scala.collection.Iterator<InternalRow> merge(
      List<Result> results, scala.collection.Iterator<InternalRow> partialRows) {
    return new FinalIterator(this, results, partialRows);
  }

  /** Returns the key fields of an output row, which are the first of its input. */
  List<Expression> keyFields() {
    return IntStream.range(0, keys.size())
        .<Expression>mapToObj(i -> new BoundReference(i, keys.get(i).dataType(), true))
        .toList();
  }

  int blockField() {
    return keys.size() + aggregates.size();
  }

  int partialFields() {
    return blockField() + 1;
  }

  List<DataType> keyTypes() {
    return keys.stream().map(Expression::dataType).toList();
  }

  List<DataType> batchTypes() {
    return Stream.concat(
            keyTypes().stream(), aggregates.stream().flatMap(each -> each.columns().stream()))
        .toList();
  }
}
