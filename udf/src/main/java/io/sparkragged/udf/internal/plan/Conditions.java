package io.sparkragged.udf.internal.plan;

import io.sparkragged.udf.internal.exec.expression.ShortCircuit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ElementAt;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.types.StringType;

/** Takes the conditions of filters and joins apart, and puts them together in a lasting order. */
final class Conditions {
  private Conditions() {}

  /** Returns the conditions that must all hold, in order, and each once. */
  static List<Expression> split(Expression condition) {
    Set<Expression> seen = new HashSet<>();
    return parts(condition)
        .filter(part -> !part.deterministic() || seen.add(part.canonicalized()))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static Stream<Expression> parts(Expression condition) {
    return condition instanceof And
            || (condition instanceof ShortCircuit both
                && both.operator() == ShortCircuit.Operator.THEN)
        ? Expressions.children(condition).stream().flatMap(Conditions::parts)
        : Stream.of(condition);
  }

  /** Returns the parts that Spark sees, to which a {@link ShortCircuit} is one. */
  static List<Expression> conjuncts(Expression condition) {
    return condition instanceof And
        ? Expressions.children(condition).stream()
            .flatMap(part -> conjuncts(part).stream())
            .toList()
        : List.of(condition);
  }

  /** Tells whether a condition is an equality whose two sides both read columns. */
  static boolean couldBeKey(Expression condition) {
    return (condition instanceof EqualTo || condition instanceof EqualNullSafe)
        && condition.children().forall(side -> columns(side).nonEmpty());
  }

  static Expression all(List<Expression> conditions) {
    return conditions.stream().reduce(And::new).orElse(Literal.TrueLiteral());
  }

  /**
   * Returns one condition in which each call runs only behind the conditions before it.
   *
   * <pre>
   * a, f(x), b, g(x), c   gives   a AND (a THEN f(x) THEN b THEN g(x)) AND b AND c
   * </pre>
   *
   * <p>Each call stays single, and Spark can still push down or join on the other conditions.
   *
   * @param isFree tells the conditions that need no guard, and may stand outside
   * @param canCopy tells those of them that may stand inside as well
   */
  static Expression inOrder(
      List<Expression> conditions, Predicate<Expression> isFree, Predicate<Expression> canCopy) {
    int end = conditions.size();
    while (end > 0
        && (isFree.test(conditions.get(end - 1))
            || !Expressions.hasCall(conditions.get(end - 1)))) {
      end--;
    }
    List<Expression> before = new ArrayList<>();
    List<Expression> inside = new ArrayList<>();
    List<Expression> after = new ArrayList<>();
    boolean started = false;
    for (Expression condition : conditions.subList(0, end)) {
      started |= !isFree.test(condition);
      boolean copied = isFree.test(condition) && canCopy.test(condition);
      if (started || copied) {
        inside.add(condition);
      }
      if (!started || copied) {
        (started ? after : before).add(condition);
      }
    }
    inside.stream().reduce(Conditions::then).ifPresent(before::add);
    before.addAll(after);
    before.addAll(conditions.subList(end, conditions.size()));
    return all(before);
  }

  static Expression then(Expression first, Expression second) {
    return new ShortCircuit(first, ShortCircuit.Operator.THEN, second);
  }

  static boolean isPlain(Expression condition) {
    return condition.deterministic() && !Expressions.hasCall(condition);
  }

  /** Tells whether a condition has a part that people guard, and so should keep its place. */
  static boolean mayFail(Expression condition) {
    return !isPlain(condition)
        || condition.exists(
            part ->
                part instanceof BinaryArithmetic
                    || part instanceof GetArrayItem
                    || part instanceof ElementAt
                    || part instanceof UserDefinedExpression
                    || (part instanceof Cast cast
                        && cast.child().dataType() instanceof StringType
                        && !cast.foldable()));
  }

  /** Returns the columns that an expression reads, with those of an outer query. */
  static AttributeSet columns(Expression expression) {
    if (expression instanceof OuterReference outer) {
      return ((Expression) outer.e()).references();
    }
    return Expressions.children(expression).stream()
        .map(Conditions::columns)
        .reduce(expression.references(), AttributeSet::$plus$plus);
  }

  /** The columns of the two sides of a join. */
  record Sides(AttributeSet left, AttributeSet right) {
    Sides(Join join) {
      this(join.left().outputSet(), join.right().outputSet());
    }

    /** Tells whether a condition is an equality on which Spark can hash or sort the sides. */
    boolean areJoinedBy(Expression condition) {
      if (!couldBeKey(condition) || !condition.deterministic()) {
        return false;
      }
      AttributeSet first = columns(condition.children().head());
      AttributeSet second = columns(condition.children().last());
      return (first.subsetOf(left) && second.subsetOf(right))
          || (first.subsetOf(right) && second.subsetOf(left));
    }

    /** Returns the side that a key reads. */
    AttributeSet of(Expression key) {
      return columns(key).subsetOf(left) ? left : right;
    }
  }
}
