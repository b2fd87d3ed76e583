package io.sparkragged.udf.internal.plan;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import java.util.List;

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
