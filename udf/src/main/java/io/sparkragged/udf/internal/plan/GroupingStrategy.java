package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.Settings;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.expression.RaggedAggregate;
import io.sparkragged.udf.internal.exec.expression.RaggedCall;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;

/**
 * Plans a grouping that holds calls or vectorized aggregates. The calls in the aggregates'
 * arguments go to a projection below it, and the calls on their results to one above.
 *
 * <p>This is no optimizer rule, as Spark would merge the upper projection back into the grouping.
 */
public final class GroupingStrategy extends SparkStrategy {
  private static final int FIELDS_ARGUMENT = 1;

  @Override
  public scala.collection.immutable.List<SparkPlan> apply(LogicalPlan plan) {
    if (!(plan instanceof UnknownRowCount barrier)) {
      return plan(plan, false);
    }
    scala.collection.immutable.List<SparkPlan> ours = plan(barrier.child, true);
    SparkPlan child = ours.isEmpty() ? planLater(barrier.child) : ours.head();
    // The projection takes the barrier's link, so adaptive execution replaces only the grouping.
    child.setLogicalLink(barrier.child);
    return Scala.seq(
        List.of(new ProjectExec(Scala.<NamedExpression>seq(Scala.list(plan.output())), child)));
  }

  private static scala.collection.immutable.List<SparkPlan> plan(
      LogicalPlan plan, boolean allowsBlocks) {
    if (!(plan instanceof Aggregate grouping)
        || plan.isStreaming()
        || !grouping
            .aggregateExpressions()
            .exists(field -> ((Expression) field).exists(GroupingStrategy::isOurs))
        || !Settings.vectorized()) {
      return Scala.seq(List.of());
    }
    List<NamedExpression> fields = Scala.list(grouping.aggregateExpressions());
    boolean splits =
        BatchedProjection.applies(fields)
            && grouping
                .groupingExpressions()
                .forall(key -> key instanceof Attribute || key.foldable());
    if (!splits) {
      return Scala.seq(List.of(planGrouping(grouping, allowsBlocks)));
    }
    BatchedProjection.Fields results = new BatchedProjection.Fields();
    List<NamedExpression> above =
        fields.stream()
            .map(
                field ->
                    (NamedExpression) Expressions.mapAggregates((Expression) field, results::add))
            .toList();
    List<NamedExpression> plain =
        new ArrayList<>(Expressions.columnsRead(Scala.list(grouping.child().output()), above));
    plain.addAll(results.aliases.values());
    return Scala.seq(
        List.of(
            BatchedProjection.over(
                above,
                planGrouping(
                    (Aggregate) Planner.withArgument(grouping, FIELDS_ARGUMENT, Scala.seq(plain)),
                    allowsBlocks))));
  }

  private static SparkPlan planGrouping(Aggregate grouping, boolean allowsBlocks) {
    LogicalPlan plain = detachArguments(grouping);
    scala.collection.immutable.List<SparkPlan> ours =
        new AggregationStrategy(allowsBlocks).apply(plain);
    return Planner.planBelow(
        ours.isEmpty() ? Planner.active().Aggregation().apply(plain).head() : ours.head(),
        grouping.child());
  }

  private static LogicalPlan detachArguments(Aggregate grouping) {
    BatchedProjection.Fields below = new BatchedProjection.Fields();
    LogicalPlan detached =
        grouping.mapExpressions(
            field ->
                Expressions.mapAggregates(field, aggregate -> detachArguments(aggregate, below)));
    return below.aliases.isEmpty()
        ? grouping
        : detached.withNewChildren(
            Scala.seq(List.of(below.over(grouping.child(), Scala.list(detached.expressions())))));
  }

  /** A filter guards the arguments. So does, in {@code first(x)} say, an earlier row. */
  private static Expression detachArguments(
      AggregateExpression aggregate, BatchedProjection.Fields below) {
    if (aggregate.filter().isDefined() || aggregate.aggregateFunction() instanceof First) {
      return aggregate;
    }
    return aggregate.mapChildren(
        function ->
            function.mapChildren(argument -> BatchedProjection.detachCalls(argument, below)));
  }

  private static boolean isOurs(Expression expression) {
    return expression instanceof RaggedCall || expression instanceof RaggedAggregate;
  }
}
