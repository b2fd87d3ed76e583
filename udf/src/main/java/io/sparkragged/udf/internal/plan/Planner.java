package io.sparkragged.udf.internal.plan;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.PlanLater;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkPlanner;

/**
 * Plans logical nodes that a strategy has made up.
 *
 * <p>Adaptive execution looks for each finished stage's logical node in the query's plan. If a
 * stage is linked to a made-up node it is never found, and over a cached table the query never
 * ends.
 */
final class Planner {
  private Planner() {}

  static SparkPlanner active() {
    return SparkSession.active().sessionState().planner();
  }

  /** Plans {@code plan}, which is either the real node or a projection of it. */
  @SuppressWarnings("ReferenceEquality")
  static SparkPlan plan(LogicalPlan plan, LogicalPlan real) {
    // A stream has its own planner, and is never a cached table.
    if (plan == real || plan.isStreaming()) {
      return new PlanLater(plan);
    }
    SparkPlan planned = active().plan(plan).next();
    // Without a link of its own it inherits that of the operator above.
    planned.unsetTagValue(SparkPlan.LOGICAL_PLAN_TAG());
    return planned;
  }

  /** Does so for what another strategy has left to be planned later. */
  static SparkPlan planBelow(SparkPlan plan, LogicalPlan real) {
    return plan instanceof PlanLater later
        ? plan(later.plan(), real)
        : plan.mapChildren(child -> planBelow(child, real));
  }
}
