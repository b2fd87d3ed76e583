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
public final class Reduce extends LogicalPlan {
  private final Reducers reducers;
  private final Attribute block;
  private final LogicalPlan child;

  /** Spark copies a node by calling this with its {@link #productElement}s. */
  public Reduce(Reducers reducers, Attribute block, LogicalPlan child) {
    this.reducers = reducers;
    this.block = block;
    this.child = child;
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
  public scala.collection.immutable.List<LogicalPlan> children() {
    return Scala.seq(List.of(child));
  }

  // Scala 2.12 and 2.13 mean different types by IndexedSeq. Each build overrides one of these two.
  @SuppressWarnings("MissingOverride")
  public LogicalPlan withNewChildrenInternal(scala.collection.IndexedSeq<LogicalPlan> children) {
    return new Reduce(reducers, block, children.head());
  }

  @SuppressWarnings("MissingOverride")
  public LogicalPlan withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<LogicalPlan> children) {
    return new Reduce(reducers, block, children.head());
  }

  @Override
  public int productArity() {
    return 3;
  }

  @Override
  public Object productElement(int index) {
    return List.of(reducers, block, child).get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof Reduce;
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
