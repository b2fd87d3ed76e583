package io.sparkragged.udf.internal.exec;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.aggregate.FrameIterator;
import io.sparkragged.udf.internal.exec.batch.BatchLimits;
import io.sparkragged.udf.internal.exec.expression.RaggedAggregate;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** Adds an aggregate over a sliding frame to the sorted rows of Spark's window operator. */
public final class RaggedWindowExec extends JavaUnaryExec {
  private static final long serialVersionUID = 1L;

  private final RaggedAggregate function;
  private final scala.collection.immutable.List<Expression> bounds;
  private final Attribute result;

  /** {@link FrameIterator.Plan} describes the bounds. */
  public RaggedWindowExec(
      RaggedAggregate function,
      scala.collection.Seq<Expression> bounds,
      Attribute result,
      SparkPlan child) {
    super(child);
    this.function = function;
    this.bounds = bounds.toList();
    this.result = result;
  }

  @Override
  @SuppressWarnings("unchecked")
  public RDD<InternalRow> doExecute() {
    FrameIterator.Plan plan =
        new FrameIterator.Plan(
            function.aggregate(),
            bind(Scala.list(bounds)),
            bind(function.inputs()),
            bind(Scala.<Expression>list(child().output())),
            BatchLimits.fromSettings(),
            operatorMetrics());
    return mapRows(
        (partition, input, columnar) ->
            new FrameIterator(plan, (scala.collection.Iterator<InternalRow>) input));
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    List<Attribute> output = Scala.list(child().output());
    output.add(result);
    return Scala.seq(output);
  }

  @Override
  public AttributeSet producedAttributes() {
    return AttributeSet.apply(result);
  }

  @Override
  public Partitioning outputPartitioning() {
    return child().outputPartitioning();
  }

  @Override
  public scala.collection.immutable.List<SortOrder> outputOrdering() {
    return child().outputOrdering().toList();
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return Scala.map(operatorMetrics().byName());
  }

  @Override
  protected List<Object> fields() {
    return List.of(function, bounds, result, child());
  }

  @Override
  protected SparkPlan withChild(SparkPlan newChild) {
    return new RaggedWindowExec(function, bounds, result, newChild);
  }
}
