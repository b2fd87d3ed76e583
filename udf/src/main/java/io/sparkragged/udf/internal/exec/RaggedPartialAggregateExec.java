package io.sparkragged.udf.internal.exec;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.aggregate.AggregateTask;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;

/** Reduces a partition, of columns or of rows, to the partial rows of {@link AggregateTask}. */
public final class RaggedPartialAggregateExec extends AggregateExec {
  private static final long serialVersionUID = 1L;

  /** The partitions of the hash shuffle that takes blocks from this operator, or 0 if none does. */
  private final int reducers;

  public RaggedPartialAggregateExec(
      scala.collection.Seq<NamedExpression> keys,
      scala.collection.Seq<AggregateExpression> aggregates,
      scala.collection.Seq<Attribute> states,
      int reducers,
      SparkPlan child) {
    super(keys, aggregates, states, child);
    this.reducers = reducers;
  }

  /** Returns this operator as it must be under a shuffle with the given partitioning. */
  SparkPlan sendingBlocksTo(Partitioning shuffle) {
    List<Attribute> keyColumns = Scala.list(output()).subList(0, keys.size());
    int count =
        shuffle instanceof HashPartitioning hashed
                && exprIds(Scala.list(hashed.expressions())).equals(exprIds(keyColumns))
            ? hashed.numPartitions()
            : 0;
    SparkPlan copy = new RaggedPartialAggregateExec(keys, aggregates, results, count, child());
    copy.copyTagsFrom(this);
    return copy;
  }

  private static List<Object> exprIds(List<? extends Expression> columns) {
    return columns.stream()
        .<Object>map(column -> column instanceof Attribute named ? named.exprId() : column)
        .toList();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    AggregateTask task = task();
    List<Expression> columns =
        bind(Scala.list(aggregates).stream().flatMap(each -> columnsOf(each).stream()).toList());
    int blocksPerBatch = reducers;
    PartitionFunction accumulate =
        (partition, input, columnar) ->
            task.accumulate(columns, blocksPerBatch, input, columnar, partition);
    RDD<InternalRow> states = mapInput(accumulate);
    // Adaptive execution takes a stage without rows for an empty result, unless the aggregate is
    // Spark's.
    return keys.isEmpty() && states.getNumPartitions() == 0 ? mapNoRows(accumulate) : states;
  }

  @Override
  protected List<Object> fields() {
    return List.of(keys, aggregates, results, reducers, child());
  }

  @Override
  protected SparkPlan withChild(SparkPlan newChild) {
    return new RaggedPartialAggregateExec(keys, aggregates, results, reducers, newChild);
  }
}
