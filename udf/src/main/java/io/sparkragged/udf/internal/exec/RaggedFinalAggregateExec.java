package io.sparkragged.udf.internal.exec;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.aggregate.AggregateTask;
import java.io.Serializable;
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
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/** Merges what {@link RaggedPartialAggregateExec} gives, into a key and its results. */
public final class RaggedFinalAggregateExec extends AggregateExec {
  private static final long serialVersionUID = 1L;

  private final Layout layout;

  /**
   * How the operator gives its results and takes its input.
   *
   * @param sources what each of the results is
   * @param takesBlocks whether the plan can bear that a shuffled row holds many keys
   */
  public record Layout(List<AggregateTask.Result> sources, boolean takesBlocks)
      implements Serializable {}

  public RaggedFinalAggregateExec(
      scala.collection.Seq<NamedExpression> keys,
      scala.collection.Seq<AggregateExpression> aggregates,
      scala.collection.Seq<Attribute> results,
      Layout layout,
      SparkPlan child) {
    super(keys, aggregates, results, child);
    this.layout = layout;
  }

  @Override
  @SuppressWarnings("unchecked")
  public RDD<InternalRow> doExecute() {
    AggregateTask task = task();
    List<AggregateTask.Result> sources = layout.sources();
    return mapRows(
        (partition, input, columnar) ->
            task.merge(sources, (scala.collection.Iterator<InternalRow>) input));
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
        : new RaggedFinalAggregateExec(keys, Scala.seq(List.of()), results, layout, child())
            .canonicalized();
  }

  @Override
  protected List<Object> fields() {
    return List.of(keys, aggregates, results, layout, child());
  }

  @Override
  public scala.collection.Iterator<Object> stringArgs() {
    return Scala.<Object>seq(List.of(keys, aggregates, results)).iterator();
  }

  /** Spark puts in the shuffle, and only then can the operator below it know how to cut blocks. */
  @Override
  protected SparkPlan withChild(SparkPlan newChild) {
    if (layout.takesBlocks()
        && newChild instanceof ShuffleExchangeExec shuffle
        && shuffle.child() instanceof RaggedPartialAggregateExec partial) {
      newChild =
          shuffle.withNewChildren(
              Scala.seq(List.of(partial.sendingBlocksTo(shuffle.outputPartitioning()))));
    }
    return new RaggedFinalAggregateExec(keys, aggregates, results, layout, newChild);
  }
}
