package io.sparkragged.udf.internal.install;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.plan.AlignSequences;
import io.sparkragged.udf.internal.plan.KeepCallsGuarded;
import io.sparkragged.udf.internal.plan.PinColumns;
import io.sparkragged.udf.internal.plan.StopInference;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.internal.SessionState;

/**
 * The rules that must see a query as it was written, before the optimizer drops a column or moves a
 * condition. Results depend on them, so every way of turning the library on installs them.
 */
final class NormalizationRules {
  private static final List<Rule<LogicalPlan>> RULES =
      List.of(
          new AlignSequences(),
          KeepCallsGuarded.BEFORE_OPTIMIZER,
          PinColumns.BEFORE_OPTIMIZER,
          new StopInference());

  private static final Set<SparkSessionExtensions> EXTENDED =
      Collections.newSetFromMap(new WeakHashMap<>());

  private NormalizationRules() {}

  static synchronized void addTo(SparkSessionExtensions extensions) {
    if (EXTENDED.add(extensions)) {
      RULES.forEach(rule -> extensions.injectPlanNormalizationRule(spark -> rule));
    }
  }

  /**
   * Spark copies these rules from the extensions when it builds a session, and offers no way to add
   * one later. So this replaces the session's list, and extends the clones that streams run in.
   */
  static synchronized void addTo(SparkSession spark) {
    SessionState state = spark.sessionState();
    List<Rule<LogicalPlan>> rules = new ArrayList<>(Scala.list(state.planNormalizationRules()));
    if (rules.containsAll(RULES)) {
      return;
    }
    rules.addAll(RULES);
    try {
      Field field = SessionState.class.getDeclaredField("planNormalizationRules");
      field.setAccessible(true);
      field.set(state, Scala.seq(rules));
      // Spark 3.5 and 4 declare this method in different classes.
      addTo((SparkSessionExtensions) spark.getClass().getMethod("extensions").invoke(spark));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "This Spark cannot be extended while it runs; start it with"
              + " spark.sql.extensions=io.sparkragged.RaggedExtensions",
          e);
    }
  }
}
