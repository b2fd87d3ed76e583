package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.Settings;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.expression.RaggedAggregate;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/**
 * Stands above a grouping that collects sequences, and changes no row. Adaptive execution takes the
 * number of rows in a grouping's shuffle for a bound on its result, and drops a limit or a sort
 * that the bound makes needless. One shuffled block holds many keys, so no such bound must pass
 * here.
 */
public final class UnknownRowCount extends LogicalPlan {
  private final LogicalPlan child;

  public UnknownRowCount(LogicalPlan child) {
    this.child = child;
  }

  /** Puts one above each such grouping that has none. */
  static LogicalPlan addTo(LogicalPlan plan) {
    if (plan instanceof UnknownRowCount) {
      return plan.mapChildren(grouping -> grouping.mapChildren(UnknownRowCount::addTo));
    }
    LogicalPlan operator = plan.mapChildren(UnknownRowCount::addTo);
    return operator instanceof Aggregate grouping
            && !grouping.isStreaming()
            && !grouping.groupingExpressions().isEmpty()
            && grouping.expressions().exists(UnknownRowCount::collectsSequences)
            && Settings.vectorized()
        ? new UnknownRowCount(grouping)
        : operator;
  }

  private static boolean collectsSequences(Expression field) {
    return field.exists(part -> part instanceof RaggedAggregate call && call.isOrdered());
  }

  LogicalPlan child() {
    return child;
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return child.output().toList();
  }

  @Override
  public scala.collection.immutable.List<LogicalPlan> children() {
    return Scala.seq(List.of(child));
  }

  // Scala 2.12 and 2.13 mean different types by IndexedSeq. Each build overrides one of these two.
  @SuppressWarnings("MissingOverride")
  public LogicalPlan withNewChildrenInternal(scala.collection.IndexedSeq<LogicalPlan> children) {
    return new UnknownRowCount(children.head());
  }

  @SuppressWarnings("MissingOverride")
  public LogicalPlan withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<LogicalPlan> children) {
    return new UnknownRowCount(children.head());
  }

  @Override
  public int productArity() {
    return 1;
  }

  @Override
  public Object productElement(int index) {
    return List.of(child).get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof UnknownRowCount;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof UnknownRowCount that && child.equals(that.child);
  }

  @Override
  public int hashCode() {
    return child.hashCode();
  }
}
