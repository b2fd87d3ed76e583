package io.sparkragged.udf.internal.exec;

import io.sparkragged.bridge.internal.Settings;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.batch.BatchLimits;
import io.sparkragged.udf.internal.exec.sweep.SweepTask;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** Turns shuffled blocks of events and of rows into those rows, each with lists of its events. */
public final class RaggedSweepExec extends JavaUnaryExec {
  private static final long serialVersionUID = 1L;

  private final SweepTask.Shape shape;
  private final scala.collection.immutable.List<Attribute> output;

  public RaggedSweepExec(
      SweepTask.Shape shape, scala.collection.Seq<Attribute> output, SparkPlan child) {
    super(child);
    this.shape = shape;
    this.output = output.toList();
  }

  @Override
  @SuppressWarnings("unchecked")
  public RDD<InternalRow> doExecute() {
    SweepTask task =
        new SweepTask(
            shape,
            BatchLimits.fromSettings(),
            Settings.maxAggregateBytes(),
            Settings.maxRowElements(),
            operatorMetrics(),
            spills());
    return mapRows(
        (partition, input, columnar) -> task.sweep((scala.collection.Iterator<InternalRow>) input));
  }

  @Override
  public scala.collection.immutable.List<Distribution> requiredChildDistribution() {
    return Scala.seq(List.of(clusteredBy(List.of(child().output().head()))));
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
  public AttributeSet references() {
    return child().outputSet();
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return metricsWithSpills();
  }

  @Override
  protected List<Object> fields() {
    return List.of(shape, output, child());
  }

  @Override
  protected SparkPlan withChild(SparkPlan newChild) {
    return new RaggedSweepExec(shape, output, newChild);
  }
}
