package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.shim.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.PlanLater;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;

/**
 * Plans the filters and projections above a projection with calls one by one. Spark's strategies
 * for scans would merge them all, and copy the calls into each reader.
 */
public final class ComputedColumnStrategy extends SparkStrategy {
  @Override
  public scala.collection.immutable.List<SparkPlan> apply(LogicalPlan plan) {
    List<SparkPlan> planned = new ArrayList<>();
    if (plan instanceof Filter filter && computesCall(filter.child())) {
      planned.add(new FilterExec(filter.condition(), new PlanLater(filter.child())));
    } else if (plan instanceof Project project && computesCall(project.child())) {
      planned.add(new ProjectExec(project.projectList(), new PlanLater(project.child())));
    }
    return Scala.seq(planned);
  }

  private static boolean computesCall(LogicalPlan plan) {
    if (plan instanceof Project project) {
      return project.expressions().exists(Expressions::hasCall) || computesCall(project.child());
    }
    return plan instanceof Filter filter && computesCall(filter.child());
  }
}
