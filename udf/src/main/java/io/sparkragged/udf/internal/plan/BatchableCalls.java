package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.Attempt;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.expression.CallTrees;
import io.sparkragged.udf.internal.exec.expression.Guard;
import io.sparkragged.udf.internal.exec.expression.RaggedCall;
import io.sparkragged.udf.internal.exec.expression.ShortCircuit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.jspecify.annotations.Nullable;

/**
 * Finds the calls in an expression that can be computed ahead, on batches. Each comes with what
 * selects its rows:
 *
 * <pre>
 * size(f(x))               f(x)
 * IF(c, size(f(x)), 0)     Guard(NOT c, f(x))
 * Attempt(size(f(x)))      Attempt(f(x))
 * </pre>
 *
 * <p>A call in a lambda, or behind a condition that is costly to evaluate twice, stays in place.
 */
final class BatchableCalls {
  private BatchableCalls() {}

  static boolean occurIn(Expression expression) {
    List<Expression> found = new ArrayList<>();
    replace(
        expression,
        call -> {
          found.add(call);
          return call;
        });
    return !found.isEmpty();
  }

  /** Tells whether a field is one such call as a whole, with nothing around it. */
  static boolean isWhole(Expression field) {
    return field instanceof Alias alias && CallTrees.isCallTree(alias.child());
  }

  /** Replaces the outermost of them. */
  static Expression replace(Expression expression, UnaryOperator<Expression> replacement) {
    if (!Expressions.hasCall(expression)) {
      return expression;
    } else if (isWhole(expression)) {
      return expression.mapChildren(replacement::apply);
    } else if (expression instanceof Alias alias && alias.child() instanceof Attempt attempt) {
      return alias.mapChildren(child -> replaceIn(attempt, replacement));
    }
    // The expression around a call runs after the whole batch, so it must be deterministic.
    return expression.deterministic() ? replace(expression, null, replacement) : expression;
  }

  private static Expression replace(
      Expression expression, @Nullable Expression excluded, UnaryOperator<Expression> replacement) {
    if (expression instanceof RaggedCall) {
      return replacement.apply(excluded == null ? expression : new Guard(excluded, expression));
    } else if (!Expressions.hasCall(expression)) {
      return expression;
    }
    List<Expression> children = Expressions.children(expression);
    int alwaysEvaluated = Expressions.alwaysEvaluatedChildren(expression);
    for (int i = 0; i < children.size(); i++) {
      if (i < alwaysEvaluated) {
        children.set(i, replace(children.get(i), excluded, replacement));
        continue;
      }
      Expression skipped = whenSkipped(expression, i);
      if (skipped != null && CallTrees.canSelectBy(skipped)) {
        children.set(i, replace(children.get(i), or(excluded, skipped), replacement));
      }
    }
    return expression.withNewChildren(Scala.seq(children));
  }

  /** Each call becomes an attempt of its own, whose fault is an earlier one to what is left. */
  private static Expression replaceIn(Attempt attempt, UnaryOperator<Expression> replacement) {
    if (!attempt.value().deterministic() || !CallTrees.canSelectFor(attempt)) {
      return attempt;
    }
    List<Expression> faults = new ArrayList<>();
    Expression rest =
        replace(
            attempt.value(),
            null,
            call -> {
              if (call instanceof Guard) {
                return call;
              }
              Expression outcome = replacement.apply(attempt.of(call));
              faults.add(Expressions.field(outcome, 1));
              return Expressions.field(outcome, 0);
            });
    return faults.isEmpty()
        ? attempt
        : attempt.withNewChildren(Scala.seq(List.of(new Coalesce(Scala.seq(faults)), rest)));
  }

  /** Returns a condition that is true where Spark does not evaluate a child, or null if unknown. */
  private static @Nullable Expression whenSkipped(Expression parent, int child) {
    List<Expression> children = Expressions.children(parent);
    if (parent instanceof Guard guard) {
      return guard.excluded();
    } else if (parent instanceof If) {
      return child == 1 ? new Not(is(children.get(0), true)) : is(children.get(0), true);
    } else if (parent instanceof ShortCircuit both) {
      return switch (both.operator()) {
        case AND -> is(children.get(0), false);
        case OR -> is(children.get(0), true);
        case THEN -> new Not(is(children.get(0), true));
      };
    } else if (parent instanceof CaseWhen) {
      // The children are each condition and its value in turn, and then the value of ELSE.
      Expression skipped = null;
      for (int when = 0; when + 1 < child; when += 2) {
        skipped = or(skipped, is(children.get(when), true));
      }
      return child % 2 == 1 ? or(skipped, new Not(is(children.get(child - 1), true))) : skipped;
    }
    return null;
  }

  private static Expression is(Expression condition, boolean value) {
    return new EqualNullSafe(condition, value ? Literal.TrueLiteral() : Literal.FalseLiteral());
  }

  private static Expression or(@Nullable Expression first, Expression second) {
    return first == null ? second : new ShortCircuit(first, ShortCircuit.Operator.OR, second);
  }
}
