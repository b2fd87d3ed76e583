package io.sparkragged.udf.internal.exec;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.aggregate.AggregateTask;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.window.WindowExec;

/** Merges what {@link RaggedPartialAggregateExec} gives, into a key and its results. */
public final class RaggedFinalAggregateExec extends AggregateExec {
  private static final long serialVersionUID = 1L;

  public RaggedFinalAggregateExec(
      scala.collection.Seq<NamedExpression> keys,
      scala.collection.Seq<AggregateExpression> aggregates,
      scala.collection.Seq<Attribute> results,
      SparkPlan child) {
    super(keys, aggregates, results, child);
  }

  @Override
  @SuppressWarnings("unchecked")
  public RDD<InternalRow> doExecute() {
    AggregateTask task = task();
    return mapRows(
        (partition, input, columnar) -> task.merge((scala.collection.Iterator<InternalRow>) input));
  }

  @Override
  public scala.collection.immutable.List<Distribution> requiredChildDistribution() {
    List<Expression> clustering = Scala.list(keys).stream().map(Expression.class::cast).toList();
    return Scala.seq(
        List.of(
            clustering.isEmpty()
                ? org.apache.spark.sql.catalyst.plans.physical.AllTuples$.MODULE$
                : clusteredBy(clustering)));
  }

  /** Asks Spark's window operator, since the class's constructor differs between releases. */
  private Distribution clusteredBy(List<Expression> columns) {
    return new WindowExec(Scala.seq(List.of()), Scala.seq(columns), Scala.seq(List.of()), child())
        .requiredChildDistribution()
        .head();
  }

  /** The functions' arguments were read before the shuffle, and the states are read by position. */
  @Override
  public AttributeSet references() {
    return child().outputSet();
  }

  /**
   * The functions name columns from before the shuffle, whose ids Spark cannot normalize here. The
   * partial aggregate below has the same functions, so they are left out.
   */
  @Override
  public SparkPlan doCanonicalize() {
    return aggregates.isEmpty()
        ? super.doCanonicalize()
        : new RaggedFinalAggregateExec(keys, Scala.seq(List.of()), results, child())
            .canonicalized();
  }

  @Override
  protected SparkPlan withChild(SparkPlan newChild) {
    return new RaggedFinalAggregateExec(keys, aggregates, results, newChild);
  }
}
