package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.RaggedReduceExec;
import io.sparkragged.udf.internal.exec.RaggedReduceExec.Reducers;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.types.DataTypes;

/** The logical form of {@link RaggedReduceExec}. */
public final class Reduce extends JavaUnaryNode {
  private final Reducers reducers;
  private final Attribute block;

  public Reduce(Reducers reducers, Attribute block, LogicalPlan child) {
    super(child);
    this.reducers = reducers;
    this.block = block;
  }

  public static Reduce of(Reducers reducers, LogicalPlan child) {
    Literal noBlock = new Literal(null, DataTypes.BinaryType);
    return new Reduce(reducers, Expressions.alias(noBlock, "block").toAttribute(), child);
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return Scala.seq(List.of(block));
  }

  @Override
  public AttributeSet references() {
    return child.outputSet();
  }

  @Override
  List<Object> fields() {
    return List.of(reducers, block, child);
  }

  @Override
  LogicalPlan withChild(LogicalPlan newChild) {
    return new Reduce(reducers, block, newChild);
  }

  /** Plans it over a scan that gives batches, where there is one. */
  public static final class Strategy extends SparkStrategy {
    @Override
    public scala.collection.immutable.List<SparkPlan> apply(LogicalPlan plan) {
      if (!(plan instanceof Reduce reduce)) {
        return Scala.seq(List.of());
      }
      SparkPlan input = Planner.plan(reduce.child, reduce.child);
      return Scala.seq(List.of(new RaggedReduceExec(reduce.reducers, reduce.block, input)));
    }
  }
}
