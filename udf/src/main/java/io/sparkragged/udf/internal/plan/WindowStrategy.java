package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.Settings;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.RaggedWindowExec;
import io.sparkragged.udf.internal.exec.expression.RaggedAggregate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.CurrentRow$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FrameType;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.UnboundedFollowing$;
import org.apache.spark.sql.catalyst.expressions.UnboundedPreceding$;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.types.DataTypes;

/**
 * Plans sequences over sliding frames, which Spark would collect anew for every row.
 *
 * <pre>
 * Project         the window's columns
 * RaggedWindow    one for each such call
 * Window          the other functions, and counts of rows that tell where each frame lies
 * </pre>
 */
public final class WindowStrategy extends SparkStrategy {
  private static final int FIELDS_ARGUMENT = 0;

  @Override
  public scala.collection.immutable.List<SparkPlan> apply(LogicalPlan plan) {
    if (!(plan instanceof Window window)
        || !window.windowExpressions().exists(WindowStrategy::slides)
        || !Settings.vectorized()) {
      return Scala.seq(List.of());
    }
    List<NamedExpression> fields = Scala.list(window.windowExpressions());
    BatchedProjection.Fields counts = new BatchedProjection.Fields();
    Map<Alias, List<Expression>> calls = new LinkedHashMap<>();
    fields.stream()
        .filter(WindowStrategy::slides)
        .map(Alias.class::cast)
        .forEach(
            call ->
                calls.put(call, bounds(((WindowExpression) call.child()).windowSpec(), counts)));
    fields.removeIf(WindowStrategy::slides);
    fields.addAll(counts.aliases.values());
    LogicalPlan counting = Planner.withArgument(window, FIELDS_ARGUMENT, Scala.seq(fields));
    SparkPlan planned = Planner.active().Window().apply(counting).head();
    for (Map.Entry<Alias, List<Expression>> call : calls.entrySet()) {
      AggregateExpression aggregate =
          (AggregateExpression) ((WindowExpression) call.getKey().child()).windowFunction();
      planned =
          new RaggedWindowExec(
              (RaggedAggregate) aggregate.aggregateFunction(),
              Scala.seq(call.getValue()),
              call.getKey().toAttribute(),
              planned);
    }
    return Scala.seq(
        List.of(new ProjectExec(Scala.<NamedExpression>seq(Scala.list(window.output())), planned)));
  }

  /** Spark adds one row at a time to a frame that only grows. */
  private static boolean slides(NamedExpression field) {
    return field instanceof Alias alias
        && alias.child() instanceof WindowExpression call
        && call.windowFunction() instanceof AggregateExpression aggregate
        && !aggregate.isDistinct()
        && aggregate.filter().isEmpty()
        && aggregate.aggregateFunction() instanceof RaggedAggregate function
        && function.isOrdered()
        && function.condition().equals(Literal.TrueLiteral())
        && function.deterministic()
        && call.windowSpec().frameSpecification() instanceof SpecifiedWindowFrame frame
        && !frame.lower().equals(UnboundedPreceding$.MODULE$)
        && !frame.upper().equals(UnboundedFollowing$.MODULE$);
  }

  /**
   * Returns a row's position, and its frame's start and end, which may lie outside the partition.
   */
  private static List<Expression> bounds(
      WindowSpecDefinition window, BatchedProjection.Fields counts) {
    SpecifiedWindowFrame frame = (SpecifiedWindowFrame) window.frameSpecification();
    Expression rowsSoFar =
        counts.add(
            count(window, RowFrame$.MODULE$, UnboundedPreceding$.MODULE$, CurrentRow$.MODULE$));
    Expression position = plus(rowsSoFar, -1);
    if (frame.frameType().equals(RowFrame$.MODULE$)) {
      return List.of(
          position,
          plus(rowsSoFar, offset(frame.lower()) - 1),
          plus(rowsSoFar, offset(frame.upper())));
    }
    Expression end =
        counts.add(count(window, frame.frameType(), UnboundedPreceding$.MODULE$, frame.upper()));
    Expression size = counts.add(count(window, frame.frameType(), frame.lower(), frame.upper()));
    return List.of(position, new Subtract(end, size), end);
  }

  private static Expression count(
      WindowSpecDefinition window, FrameType type, Expression lower, Expression upper) {
    Count rows = new Count(Scala.<Expression>seq(List.of(new Literal(1, DataTypes.IntegerType))));
    return new WindowExpression(
        rows.toAggregateExpression(),
        new WindowSpecDefinition(
            window.partitionSpec(),
            window.orderSpec(),
            new SpecifiedWindowFrame(type, lower, upper)));
  }

  private static long offset(Expression bound) {
    return bound.equals(CurrentRow$.MODULE$)
        ? 0
        : ((Number) bound.eval(InternalRow.empty())).longValue();
  }

  private static Expression plus(Expression number, long more) {
    return new Add(number, new Literal(more, DataTypes.LongType));
  }
}
