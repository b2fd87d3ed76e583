package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.RaggedSweepExec;
import io.sparkragged.udf.internal.exec.sweep.SweepTask;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.math.BigInt;

/** The logical form of {@link RaggedSweepExec}. */
public final class Sweep extends JavaUnaryNode {
  /** About how many times smaller a value is in a packed block than in a row. */
  private static final int PACKING = 4;

  private final SweepTask.Shape shape;
  private final scala.collection.immutable.List<Attribute> output;

  public Sweep(SweepTask.Shape shape, scala.collection.Seq<Attribute> output, LogicalPlan child) {
    super(child);
    this.shape = shape;
    this.output = output.toList();
  }

  /** Many rows can get the same event, so the result must not be broadcast for its input's size. */
  @Override
  public Statistics stats() {
    Statistics input = child.stats();
    BigInt growth = BigInt.apply(PACKING * (1L + shape.range().maxLength()));
    return new Statistics(
        input.sizeInBytes().$times(growth), scala.Option.empty(), input.attributeStats(), false);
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
    return child.outputSet();
  }

  @Override
  List<Object> fields() {
    return List.of(shape, output, child);
  }

  @Override
  LogicalPlan withChild(LogicalPlan newChild) {
    return new Sweep(shape, output, newChild);
  }

  /** Spark puts the shuffle below it. */
  public static final class Strategy extends SparkStrategy {
    @Override
    public scala.collection.immutable.List<SparkPlan> apply(LogicalPlan plan) {
      return Scala.seq(
          plan instanceof Sweep sweep
              ? List.of(new RaggedSweepExec(sweep.shape, sweep.output, planLater(sweep.child)))
              : List.of());
    }
  }
}
