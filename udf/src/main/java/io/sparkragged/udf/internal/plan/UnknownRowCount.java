package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.Settings;
import io.sparkragged.udf.internal.exec.expression.RaggedAggregate;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Stands above a grouping that collects sequences, and changes no row. Adaptive execution takes the
 * number of rows in a grouping's shuffle for a bound on its result, and drops a limit or a sort
 * that the bound makes needless. One shuffled block holds many keys, so no such bound must pass
 * here.
 */
public final class UnknownRowCount extends JavaUnaryNode {

  public UnknownRowCount(LogicalPlan child) {
    super(child);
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

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return child.output().toList();
  }

  @Override
  List<Object> fields() {
    return List.of(child);
  }

  @Override
  LogicalPlan withChild(LogicalPlan newChild) {
    return new UnknownRowCount(newChild);
  }
}
