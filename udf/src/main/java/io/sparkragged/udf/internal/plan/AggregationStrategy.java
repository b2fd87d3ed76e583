package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.RaggedFinalAggregateExec;
import io.sparkragged.udf.internal.exec.RaggedPartialAggregateExec;
import io.sparkragged.udf.internal.exec.aggregate.AggregateTask;
import io.sparkragged.udf.internal.exec.aggregate.BuiltInAccumulator;
import io.sparkragged.udf.internal.exec.expression.RaggedAggregate;
import io.sparkragged.udf.internal.function.Orderings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayStructFields;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SessionWindow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.optimizer.NormalizeFloatingNumbers$;
import org.apache.spark.sql.catalyst.planning.PhysicalAggregation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * Plans a grouping whose aggregates are vectorized, or simple ones of Spark's beside those. {@link
 * GroupingStrategy} calls it.
 *
 * <pre>
 * Project                    what surrounds the aggregates
 * RaggedFinalAggregate
 * (a shuffle, if needed)     a row for each key of each task, or for each block of events
 * RaggedPartialAggregate
 * </pre>
 */
final class AggregationStrategy extends SparkStrategy {
  private final boolean allowsBlocks;

  /** Blocks need an {@link UnknownRowCount} above the grouping. */
  AggregationStrategy(boolean allowsBlocks) {
    this.allowsBlocks = allowsBlocks;
  }

  @Override
  public scala.collection.immutable.List<SparkPlan> apply(LogicalPlan plan) {
    var parts = PhysicalAggregation.unapply(plan).get();
    List<NamedExpression> keys = Scala.list(parts._1());
    List<? extends Expression> functions = Scala.list(parts._2());
    if (functions.stream()
            .noneMatch(function -> function.exists(part -> part instanceof RaggedAggregate))
        || !functions.stream().allMatch(AggregationStrategy::isSupported)
        || !keys.stream().allMatch(AggregationStrategy::groupsByBytes)) {
      return Scala.seq(List.of());
    }
    List<AggregateExpression> aggregates =
        functions.stream().map(AggregateExpression.class::cast).toList();
    List<Attribute> states = new ArrayList<>();
    aggregates.forEach(each -> states.add(newColumn("state", DataTypes.BinaryType)));
    states.add(newColumn("block", DataTypes.BinaryType));
    SparkPlan partial =
        new RaggedPartialAggregateExec(
            Scala.seq(keys.stream().map(AggregationStrategy::normalized).toList()),
            Scala.seq(aggregates),
            Scala.seq(states),
            0,
            planLater(parts._4()));
    Map<AggregateTask.Result, Attribute> results = new LinkedHashMap<>();
    List<NamedExpression> fields =
        Scala.list(parts._3()).stream()
            .map(field -> (NamedExpression) readResults((Expression) field, aggregates, results))
            .toList();
    SparkPlan merged =
        new RaggedFinalAggregateExec(
            Scala.seq(keys.stream().map(NamedExpression::toAttribute).toList()),
            Scala.seq(aggregates),
            Scala.seq(List.copyOf(results.values())),
            new RaggedFinalAggregateExec.Layout(List.copyOf(results.keySet()), allowsBlocks),
            partial);
    return Scala.seq(List.of(BatchedProjection.over(fields, merged)));
  }

  /** Notes the results that an expression reads. A field of a sequence's structs is one itself. */
  private static Expression readResults(
      Expression expression,
      List<AggregateExpression> aggregates,
      Map<AggregateTask.Result, Attribute> results) {
    for (int i = 0; i < aggregates.size(); i++) {
      Attribute whole = aggregates.get(i).resultAttribute();
      if (expression.semanticEquals(whole)) {
        results.put(new AggregateTask.Result(i, AggregateTask.Result.WHOLE), whole);
        return expression;
      } else if (expression instanceof GetArrayStructFields field
          && field.child().semanticEquals(whole)
          && aggregates.get(i).aggregateFunction() instanceof RaggedAggregate call
          && call.isOrdered()) {
        return results.computeIfAbsent(
            new AggregateTask.Result(i, field.ordinal()),
            result -> newColumn(field.field().name(), field.dataType()));
      }
    }
    return expression.mapChildren(child -> readResults(child, aggregates, results));
  }

  private static boolean isSupported(Expression function) {
    return function instanceof AggregateExpression aggregate
        && !aggregate.isDistinct()
        && (aggregate.aggregateFunction() instanceof RaggedAggregate
            || BuiltInAccumulator.supports(aggregate.aggregateFunction()));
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

  private static Attribute newColumn(String name, DataType type) {
    return Expressions.alias(new Literal(null, type), name).toAttribute();
  }
}
