package io.sparkragged.support;

import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;

/** Looks into physical plans. Under adaptive execution a plan is final once its query has run. */
public final class Plans {
  private Plans() {}

  public static SparkPlan of(Dataset<?> query) {
    return query.queryExecution().executedPlan();
  }

  public static List<SparkPlan> batchOperators(Dataset<?> query) {
    return nodes(of(query)).filter(node -> node.nodeName().startsWith("Ragged")).toList();
  }

  /** The names of a node and of everything beneath it, from the top down. */
  public static List<String> names(SparkPlan plan) {
    return nodes(plan).map(SparkPlan::nodeName).toList();
  }

  public static Stream<SparkPlan> nodes(SparkPlan plan) {
    return Stream.concat(Stream.of(plan), children(plan).flatMap(Plans::nodes));
  }

  private static Stream<SparkPlan> children(SparkPlan plan) {
    if (plan instanceof AdaptiveSparkPlanExec adaptive) {
      return Stream.of(adaptive.executedPlan());
    } else if (plan instanceof QueryStageExec stage) {
      return Stream.of(stage.plan());
    }
    return Results.entries(plan.children()).stream().map(SparkPlan.class::cast);
  }
}
