package io.sparkragged.udf.internal.plan;

import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.rules.Rule;

/** The rewrites of calls that Spark's own rules would undo, and that therefore come last. */
public final class AfterOptimizer extends Rule<LogicalPlan> {
  public static final AfterOptimizer RULE = new AfterOptimizer();

  private AfterOptimizer() {}

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    // Spark turns a correlated subquery into a side of a join, and this rule rewrites it there.
    if (plan instanceof Subquery subquery && subquery.correlated()) {
      return plan;
    }
    LogicalPlan rewritten =
        inSubqueries(
            FilterCalls.apply(JoinKeys.apply(PinColumns.release(MergeSequences.apply(plan)))));
    // A subquery is rewritten again with its query, whose rules the barrier must not hinder.
    return plan instanceof Subquery ? rewritten : UnknownRowCount.addTo(EventJoin.lower(rewritten));
  }

  /** Partition pruning holds a copy of a join's side, and works only while the two are equal. */
  private LogicalPlan inSubqueries(LogicalPlan plan) {
    return Expressions.mapSubqueries(plan.mapChildren(this::inSubqueries), this::apply);
  }
}
