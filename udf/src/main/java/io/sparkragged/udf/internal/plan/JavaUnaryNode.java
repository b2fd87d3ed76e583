package io.sparkragged.udf.internal.plan;

import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** A logical operator with one child. */
public abstract class JavaUnaryNode extends JavaNode {
  final LogicalPlan child;

  JavaUnaryNode(LogicalPlan child) {
    super(child);
    this.child = child;
  }

  abstract LogicalPlan withChild(LogicalPlan newChild);

  @Override
  final LogicalPlan withChildren(List<LogicalPlan> newChildren) {
    return withChild(newChildren.get(0));
  }
}
