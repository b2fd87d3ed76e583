package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.ScanUpgrade;
import java.util.Arrays;
import java.util.List;
import java.util.ServiceLoader;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.PlanLater;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkPlanner;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.sources.BaseRelation;

/**
 * Plans logical nodes that a strategy has made up.
 *
 * <p>Adaptive execution looks for each finished stage's logical node in the query's plan. If a
 * stage is linked to a made-up node it is never found, and over a cached table the query never
 * ends.
 */
final class Planner {
  private static final List<ScanUpgrade> UPGRADES =
      ServiceLoader.load(ScanUpgrade.class, Planner.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();

  private Planner() {}

  static SparkPlanner active() {
    return SparkSession.active().sessionState().planner();
  }

  /** Plans {@code plan}, which is either the real node or a projection of it. */
  @SuppressWarnings("ReferenceEquality")
  static SparkPlan plan(LogicalPlan plan, LogicalPlan real) {
    LogicalPlan upgraded = upgradeScan(plan);
    // A stream has its own planner, and is never a cached table.
    if (upgraded == real || plan.isStreaming()) {
      return new PlanLater(plan);
    }
    SparkPlan planned = active().plan(upgraded).next();
    // With its link to a logical plan removed, the node inherits the link of the operator above.
    planned.unsetTagValue(SparkPlan.LOGICAL_PLAN_TAG());
    return planned;
  }

  /** Does so for what another strategy has left to be planned later. */
  static SparkPlan planBelow(SparkPlan plan, LogicalPlan real) {
    return plan instanceof PlanLater later
        ? plan(later.plan(), real)
        : plan.mapChildren(child -> planBelow(child, real));
  }

  @SuppressWarnings("ReferenceEquality")
  private static LogicalPlan upgradeScan(LogicalPlan plan) {
    if (plan instanceof Project || plan instanceof Filter) {
      LogicalPlan child = plan.children().head();
      LogicalPlan upgraded = upgradeScan(child);
      // An upgraded scan can equal the original, and withNewChildren would then keep that.
      return upgraded == child ? plan : withArgument(plan, plan.productArity() - 1, upgraded);
    } else if (plan instanceof LogicalRelation scan) {
      for (ScanUpgrade upgrade : UPGRADES) {
        BaseRelation upgraded = upgrade.upgrade(scan.relation());
        if (upgraded != scan.relation()) {
          return withArgument(plan, 0, upgraded);
        }
      }
    }
    return plan;
  }

  /** Copies a node without naming its constructor, which has more arguments in later releases. */
  static LogicalPlan withArgument(LogicalPlan plan, int position, Object value) {
    Object[] arguments = new Object[plan.productArity()];
    Arrays.setAll(arguments, i -> i == position ? value : plan.productElement(i));
    return plan.makeCopy(arguments);
  }
}
