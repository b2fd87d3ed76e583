package io.sparkragged.udf.internal.exec;

import io.sparkragged.bridge.internal.Settings;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.aggregate.AggregateTask;
import io.sparkragged.udf.internal.exec.aggregate.BuiltInAccumulator;
import io.sparkragged.udf.internal.exec.batch.BatchLimits;
import io.sparkragged.udf.internal.exec.expression.RaggedAggregate;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.ExplainUtils;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/** What the operators before and after an aggregation's shuffle share. */
public abstract class AggregateExec extends JavaUnaryExec {
  private static final long serialVersionUID = 1L;

  final scala.collection.immutable.List<NamedExpression> keys;
  final scala.collection.immutable.List<AggregateExpression> aggregates;

  /** The columns that follow the keys. */
  final scala.collection.immutable.List<Attribute> results;

  AggregateExec(
      scala.collection.Seq<NamedExpression> keys,
      scala.collection.Seq<AggregateExpression> aggregates,
      scala.collection.Seq<Attribute> results,
      SparkPlan child) {
    super(child);
    this.keys = keys.toList();
    this.aggregates = aggregates.toList();
    this.results = results.toList();
  }

  final AggregateTask task() {
    return new AggregateTask(
        bind(Scala.list(keys).stream().map(Expression.class::cast).toList()),
        Scala.list(aggregates).stream().map(AggregateExec::describe).toList(),
        BatchLimits.fromSettings(),
        Settings.maxAggregateBytes(),
        operatorMetrics(),
        spills());
  }

  private static AggregateTask.Aggregate describe(AggregateExpression aggregate) {
    return new AggregateTask.Aggregate(
        aggregate.aggregateFunction() instanceof RaggedAggregate ours
            ? ours.aggregate()
            : BuiltInAccumulator.callOf(aggregate.aggregateFunction()),
        columnsOf(aggregate).stream().map(Expression::dataType).toList(),
        filterOf(aggregate) != null);
  }

  /** Returns the inputs, and then any filter. That guards them, as it does in Spark's operators. */
  static List<Expression> columnsOf(AggregateExpression aggregate) {
    List<Expression> inputs =
        aggregate.aggregateFunction() instanceof RaggedAggregate ours
            ? ours.inputs()
            : Scala.list(aggregate.aggregateFunction().children());
    Expression filter = filterOf(aggregate);
    if (filter == null) {
      return inputs;
    }
    List<Expression> columns = new ArrayList<>();
    for (Expression input : inputs) {
      columns.add(
          input instanceof Attribute
              ? input
              : new If(filter, input, new Literal(null, input.dataType())));
    }
    columns.add(filter);
    return columns;
  }

  private static @Nullable Expression filterOf(AggregateExpression aggregate) {
    Expression filter =
        aggregate.aggregateFunction() instanceof RaggedAggregate ours
            ? ours.condition()
            : Literal.TrueLiteral();
    if (aggregate.filter().isDefined()) {
      filter = new And(aggregate.filter().get(), filter);
    }
    return filter.equals(Literal.TrueLiteral()) ? null : filter;
  }

  @Override
  public final scala.collection.immutable.List<Attribute> output() {
    List<Attribute> output = new ArrayList<>();
    Scala.list(keys).forEach(key -> output.add(key.toAttribute()));
    output.addAll(Scala.list(results));
    return Scala.seq(output);
  }

  @Override
  public final AttributeSet producedAttributes() {
    return AttributeSet.apply(Scala.<Expression>seq(Scala.list(results)));
  }

  @Override
  public final Partitioning outputPartitioning() {
    return new ProjectExec(keys, child()).outputPartitioning();
  }

  @Override
  public final scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return metricsWithSpills();
  }

  @Override
  public final String verboseStringWithOperatorId() {
    return String.join(
        "\n",
        formattedNodeName(),
        ExplainUtils.generateFieldString("Input", child().output()),
        ExplainUtils.generateFieldString("Keys", keys),
        ExplainUtils.generateFieldString("Functions", aggregates),
        ExplainUtils.generateFieldString("Results", results),
        "");
  }
}
