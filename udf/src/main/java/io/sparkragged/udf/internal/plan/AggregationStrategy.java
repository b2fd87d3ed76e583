package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.RaggedFinalAggregateExec;
import io.sparkragged.udf.internal.exec.RaggedPartialAggregateExec;
import io.sparkragged.udf.internal.exec.expression.RaggedAggregate;
import io.sparkragged.udf.internal.function.Orderings;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SessionWindow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.optimizer.NormalizeFloatingNumbers$;
import org.apache.spark.sql.catalyst.planning.PhysicalAggregation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;

/**
 * Plans a grouping if its aggregates are all vectorized. {@link GroupingStrategy} calls it.
 *
 * <pre>
 * Project                    what surrounds the aggregates
 * RaggedFinalAggregate
 * (a shuffle, if needed)     one row for each key of each task
 * RaggedPartialAggregate
 * </pre>
 */
final class AggregationStrategy extends SparkStrategy {
  @Override
  public scala.collection.immutable.List<SparkPlan> apply(LogicalPlan plan) {
    var parts = PhysicalAggregation.unapply(plan).get();
    List<NamedExpression> keys = Scala.list(parts._1());
    List<? extends Expression> functions = Scala.list(parts._2());
    if (functions.isEmpty()
        || !functions.stream().allMatch(AggregationStrategy::isVectorized)
        || !keys.stream().allMatch(AggregationStrategy::groupsByBytes)) {
      return Scala.seq(List.of());
    }
    List<AggregateExpression> aggregates =
        functions.stream().map(AggregateExpression.class::cast).toList();
    SparkPlan partial =
        new RaggedPartialAggregateExec(
            Scala.seq(keys.stream().map(AggregationStrategy::normalized).toList()),
            Scala.seq(aggregates),
            Scala.seq(aggregates.stream().map(AggregationStrategy::newState).toList()),
            planLater(parts._4()));
    SparkPlan merged =
        new RaggedFinalAggregateExec(
            Scala.seq(keys.stream().map(NamedExpression::toAttribute).toList()),
            Scala.seq(aggregates),
            Scala.seq(aggregates.stream().map(AggregateExpression::resultAttribute).toList()),
            partial);
    return Scala.seq(List.of(BatchedProjection.over(Scala.list(parts._3()), merged)));
  }

  private static boolean isVectorized(Expression function) {
    return function instanceof AggregateExpression aggregate
        && aggregate.aggregateFunction() instanceof RaggedAggregate
        && !aggregate.isDistinct();
  }

  /**
   * Session windows that overlap, and strings under a collation, are one group in spite of their
   * bytes.
   */
  private static boolean groupsByBytes(NamedExpression key) {
    return !key.metadata().contains(SessionWindow.marker())
        && !Orderings.isCollated(((Expression) key).dataType());
  }

  /** Gives -0.0 the bytes of 0.0, and all NaNs the same. */
  private static NamedExpression normalized(NamedExpression key) {
    Expression normalized = NormalizeFloatingNumbers$.MODULE$.normalize((Expression) key);
    return normalized instanceof NamedExpression named
        ? named
        : Expressions.alias(normalized, key.name(), key.exprId());
  }

  private static Attribute newState(AggregateExpression aggregate) {
    return aggregate.aggregateFunction().inputAggBufferAttributes().head().newInstance();
  }
}
