package io.sparkragged.udf.internal.exec;

import io.sparkragged.bridge.internal.Settings;
import io.sparkragged.bridge.internal.shim.Rdds;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.kernels.internal.aggregate.PartitionKernel;
import io.sparkragged.udf.internal.exec.batch.BatchLimits;
import io.sparkragged.udf.internal.exec.batch.PartitionIterator;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** Runs a {@link PartitionKernel} on each partition, and gives its results as rows. */
public final class RaggedMapBatchesExec extends JavaUnaryExec {
  private static final long serialVersionUID = 1L;

  private final PartitionKernel.Factory kernels;
  private final scala.collection.immutable.List<NamedExpression> inputs;
  private final scala.collection.immutable.List<Attribute> output;

  public RaggedMapBatchesExec(
      PartitionKernel.Factory kernels,
      scala.collection.Seq<NamedExpression> inputs,
      scala.collection.Seq<Attribute> output,
      SparkPlan child) {
    super(child);
    this.kernels = kernels;
    this.inputs = inputs.toList();
    this.output = output.toList();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    PartitionIterator.Plan plan =
        new PartitionIterator.Plan(
            kernels,
            bind(Scala.list(inputs).stream().map(Expression.class::cast).toList()),
            schema(),
            BatchLimits.fromSettings(),
            Settings.maxRowElements(),
            operatorMetrics());
    RDD<InternalRow> rows =
        mapInput(
            (partition, input, columnar) ->
                new PartitionIterator(plan, input, columnar, partition));
    return kernels.dependsOnOrder() ? Rdds.orderSensitive(rows) : rows;
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return output;
  }

  @Override
  public AttributeSet producedAttributes() {
    return outputSet();
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return Scala.map(operatorMetrics().byName());
  }

  @Override
  protected List<Object> fields() {
    return List.of(kernels, inputs, output, child());
  }

  @Override
  protected SparkPlan withChild(SparkPlan newChild) {
    return new RaggedMapBatchesExec(kernels, inputs, output, newChild);
  }
}
