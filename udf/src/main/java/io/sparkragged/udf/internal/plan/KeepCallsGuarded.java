package io.sparkragged.udf.internal.plan;

import io.sparkragged.udf.internal.Scala;
import io.sparkragged.udf.internal.expression.RaggedCall;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Keeps {@code AND} and {@code OR} guarding the calls on their right.
 *
 * <p>Spark computes a repeated subexpression once, up front, and spares only the branches of {@code
 * IF}, {@code CASE} and {@code COALESCE}. In {@code n <= size(a) AND f(a, n)[0] < f(a, n)[1]} that
 * would run {@code f} on the rows that the left side excludes. Numbering such calls makes them
 * differ.
 */
public final class KeepCallsGuarded extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    Numbering numbering = new Numbering();
    return plan.mapChildren(this::apply).mapExpressions(numbering::visit);
  }

  /** Numbers the calls of one operator. */
  private static final class Numbering {
    /** Equal conditions must stay equal, as one may be a grouping key and the other its use. */
    private final Map<Expression, Integer> firstNumbers = new HashMap<>();

    private int unused = 1;
    private int next;

    Expression visit(Expression expression) {
      if (!isShortCircuit(expression)) {
        return expression.mapChildren(this::visit);
      }
      if (!expression.exists(part -> part instanceof RaggedCall)) {
        return expression;
      }
      next = firstNumbers.computeIfAbsent(unnumbered(expression).canonicalized(), key -> unused);
      Expression numbered = number(expression, false);
      unused = Math.max(unused, next);
      return numbered;
    }

    private Expression number(Expression expression, boolean guarded) {
      if (isShortCircuit(expression)) {
        List<Expression> sides = Expressions.children(expression);
        return expression.withNewChildren(
            Scala.seq(List.of(number(sides.get(0), guarded), number(sides.get(1), true))));
      }
      Expression numbered = expression.mapChildren(child -> number(child, guarded));
      return numbered instanceof RaggedCall call
          ? call.withOccurrence(guarded ? next++ : 0)
          : numbered;
    }

    private static Expression unnumbered(Expression expression) {
      Expression plain = expression.mapChildren(Numbering::unnumbered);
      return plain instanceof RaggedCall call ? call.withOccurrence(0) : plain;
    }

    private static boolean isShortCircuit(Expression expression) {
      return expression instanceof And || expression instanceof Or;
    }
  }
}
