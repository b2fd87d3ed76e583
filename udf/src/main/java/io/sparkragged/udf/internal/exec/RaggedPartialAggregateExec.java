package io.sparkragged.udf.internal.exec;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.aggregate.AggregateTask;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.SparkPlan;

/** Reduces a partition, of columns or of rows, to a key and a binary state for each aggregate. */
public final class RaggedPartialAggregateExec extends AggregateExec {
  private static final long serialVersionUID = 1L;

  public RaggedPartialAggregateExec(
      scala.collection.Seq<NamedExpression> keys,
      scala.collection.Seq<AggregateExpression> aggregates,
      scala.collection.Seq<Attribute> states,
      SparkPlan child) {
    super(keys, aggregates, states, child);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    AggregateTask task = task();
    List<List<Expression>> inputs =
        Scala.list(aggregates).stream().map(each -> bind(inputsAndFilter(each))).toList();
    PartitionFunction accumulate =
        (partition, input, columnar) -> task.accumulate(inputs, input, columnar, partition);
    RDD<InternalRow> states = mapInput(accumulate);
    // Adaptive execution takes a stage without rows for an empty result, unless the aggregate is
    // Spark's.
    return keys.isEmpty() && states.getNumPartitions() == 0 ? mapNoRows(accumulate) : states;
  }

  /** A filter guards the arguments, as it does in Spark's own operators. */
  private static List<Expression> inputsAndFilter(AggregateExpression aggregate) {
    Expression filter = function(aggregate).condition();
    if (aggregate.filter().isDefined()) {
      filter = new And(aggregate.filter().get(), filter);
    }
    boolean isFiltered = !filter.equals(Literal.TrueLiteral());
    List<Expression> expressions = new ArrayList<>();
    for (Expression input : function(aggregate).inputs()) {
      boolean needsGuard = isFiltered && !(input instanceof Attribute);
      expressions.add(
          needsGuard ? new If(filter, input, new Literal(null, input.dataType())) : input);
    }
    expressions.add(filter);
    return expressions;
  }

  @Override
  protected SparkPlan withChild(SparkPlan newChild) {
    return new RaggedPartialAggregateExec(keys, aggregates, results, newChild);
  }
}
