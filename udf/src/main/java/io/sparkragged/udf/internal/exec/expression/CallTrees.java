package io.sparkragged.udf.internal.exec.expression;

import io.sparkragged.bridge.internal.Attempt;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.HigherOrderFunction;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;

/** Tells the planner and the batch operator alike which expressions run on batches. */
public final class CallTrees {
  private CallTrees() {}

  /** A call, alone or right inside a {@link Guard} or an {@link Attempt}. */
  public static boolean isCallTree(Expression expression) {
    return expression instanceof RaggedCall
        || (expression instanceof Guard guard
            && guard.value() instanceof RaggedCall
            && canSelectBy(guard.excluded()))
        || (expression instanceof Attempt attempt
            && attempt.value() instanceof RaggedCall
            && canSelectFor(attempt));
  }

  /** The condition is evaluated for the selection, and again for each computed argument. */
  public static boolean canSelectBy(Expression condition) {
    return condition.deterministic()
        && !condition.exists(
            part ->
                part instanceof RaggedCall
                    || part instanceof UserDefinedExpression
                    || part instanceof HigherOrderFunction
                    || part instanceof PlanExpression);
  }

  /** A user's function may fail on a batch without naming a row. */
  public static boolean canSelectFor(Attempt attempt) {
    return canSelectBy(attempt.earlierFault())
        && !attempt.exists(
            part ->
                part instanceof RaggedCall call
                    && !call.function().scalar().kernel().reportsBadRows());
  }
}
