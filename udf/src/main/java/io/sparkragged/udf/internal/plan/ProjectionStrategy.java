package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.shim.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;

/** Batches the calls in a projection. */
public final class ProjectionStrategy extends SparkStrategy {
  @Override
  public scala.collection.immutable.List<SparkPlan> apply(LogicalPlan plan) {
    if (!(plan instanceof Project project)
        || !BatchedProjection.applies(Scala.list(project.projectList()))) {
      return Scala.seq(List.of());
    }
    LogicalPlan child = project.child();
    return Scala.seq(
        List.of(
            BatchedProjection.plan(
                Scala.list(project.projectList()),
                Scala.list(child.output()),
                fields -> planInput(fields, child))));
  }

  /** Leaving out an RDD's unused columns would copy each row, and save nothing. */
  private static SparkPlan planInput(List<NamedExpression> fields, LogicalPlan child) {
    boolean asItIs =
        child instanceof LogicalRDD && fields.stream().allMatch(Attribute.class::isInstance);
    return Planner.plan(asItIs ? child : Expressions.select(fields, child), child);
  }
}
