package io.sparkragged.udf.internal.plan;

import io.sparkragged.udf.internal.Scala;
import java.util.List;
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
    // Outside whole-stage codegen an RDD's scan copies each row, which is all that a direct path
    // costs.
    if (child instanceof LogicalRDD
        && Expressions.hasOnlyDirectCalls(Scala.list(project.expressions()))) {
      return Scala.seq(List.of());
    }
    return Scala.seq(
        List.of(
            BatchedProjection.plan(
                Scala.list(project.projectList()),
                Scala.list(child.output()),
                fields -> Planner.plan(Expressions.select(fields, child), child))));
  }
}
