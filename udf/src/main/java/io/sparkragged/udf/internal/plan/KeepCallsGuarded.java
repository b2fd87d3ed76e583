package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.expression.Guard;
import io.sparkragged.udf.internal.exec.expression.GuardedKey;
import io.sparkragged.udf.internal.exec.expression.ShortCircuit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.AsOfJoin;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LateralJoin;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Keeps {@code AND}, {@code OR} and an aggregate's {@code FILTER} guarding the calls behind them.
 *
 * <p>Spark reorders conditions, pushes them below joins, and computes repeated parts up front. So
 * before it can, each such call is tied to the conditions before it in a {@link ShortCircuit}.
 */
public final class KeepCallsGuarded extends Rule<LogicalPlan> {
  public static final KeepCallsGuarded BEFORE_OPTIMIZER = new KeepCallsGuarded();

  private KeepCallsGuarded() {}

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    LogicalPlan operator = Expressions.mapSubqueries(plan.mapChildren(this::apply), this::apply);
    if (!operator.expressions().exists(Expressions::hasCall)) {
      return operator;
    } else if (operator instanceof Aggregate grouping) {
      return visitGrouping(grouping);
    } else if (operator instanceof Filter || operator instanceof Join) {
      return operator.mapExpressions(condition -> visitCondition(condition, operator));
    }
    // These become filters and joins later, which must still find their keys and scan filters.
    boolean hasConditions =
        operator instanceof Command
            || operator instanceof LateralJoin
            || operator instanceof AsOfJoin;
    return operator.mapExpressions(
        expression ->
            hasConditions && (expression instanceof And || expression instanceof Or)
                ? visitCondition(expression, operator)
                : visit(expression));
  }

  /** Where a field repeats a grouping key, it must stay equal to it. So a key is guarded apart. */
  private LogicalPlan visitGrouping(Aggregate grouping) {
    Map<Expression, Expression> nameOfKey = new HashMap<>();
    Map<Expression, Expression> guardedKeyOfName = new HashMap<>();
    for (Expression key : Scala.list(grouping.groupingExpressions())) {
      if (key.children().nonEmpty()) {
        Expression name = Expressions.alias(key, "key").toAttribute();
        nameOfKey.putIfAbsent(key.canonicalized(), name);
        guardedKeyOfName.put(name, visit(key));
      }
    }
    return grouping.mapExpressions(
        expression -> restoreKeys(visit(hideKeys(expression, nameOfKey)), guardedKeyOfName));
  }

  /** An aggregate gets its guards here, since its arguments are no keys. */
  private Expression hideKeys(Expression expression, Map<Expression, Expression> nameOfKey) {
    if (expression instanceof AggregateExpression aggregate) {
      return visitAggregate(aggregate);
    }
    // A field's name is no part of its canonical form, and must stay.
    Expression name =
        expression instanceof Alias ? null : nameOfKey.get(expression.canonicalized());
    return name != null ? name : expression.mapChildren(child -> hideKeys(child, nameOfKey));
  }

  private static Expression restoreKeys(
      Expression expression, Map<Expression, Expression> keyOfName) {
    Expression key = keyOfName.get(expression);
    return key != null ? key : expression.mapChildren(child -> restoreKeys(child, keyOfName));
  }

  private Expression visit(Expression expression) {
    if (expression instanceof AggregateExpression aggregate) {
      return visitAggregate(aggregate);
    }
    Expression visited = expression.mapChildren(this::visit);
    if (!(visited instanceof And || visited instanceof Or)
        || !Expressions.hasCall(visited.children().last())) {
      return visited;
    }
    return new ShortCircuit(
        visited.children().head(),
        visited instanceof And ? ShortCircuit.Operator.AND : ShortCircuit.Operator.OR,
        visited.children().last());
  }

  private Expression visitAggregate(AggregateExpression aggregate) {
    AggregateExpression visited = (AggregateExpression) aggregate.mapChildren(this::visit);
    List<Expression> filter = Scala.list(visited.filter().toList());
    return visited.mapChildren(
        part ->
            part instanceof AggregateFunction
                ? part.mapChildren(argument -> guard(argument, filter))
                : part);
  }

  /** Gives a value that is computed apart from its conditions a copy of them. */
  private static Expression guard(Expression value, List<Expression> conditions) {
    if (value instanceof Guard || !Expressions.hasCall(value)) {
      return value;
    }
    return conditions.stream()
        .filter(Expression::deterministic)
        .reduce(Conditions::then)
        .<Expression>map(
            admits -> new Guard(new Not(new EqualNullSafe(admits, Literal.TrueLiteral())), value))
        .orElse(value);
  }

  private Expression visitCondition(Expression condition, LogicalPlan operator) {
    List<Expression> written = Conditions.split(condition);
    List<Conditions.Sides> joins = new ArrayList<>(joinsToKey(written, operator));
    List<Expression> ordered = new ArrayList<>();
    List<Expression> earlier = new ArrayList<>();
    List<Expression> keys = new ArrayList<>();
    for (Expression part : written) {
      Expression visited = visit(part);
      boolean isKey = false;
      for (Expression implied : inEveryBranch(part)) {
        Optional<Conditions.Sides> sides =
            joins.stream().filter(join -> join.areJoinedBy(implied)).findFirst();
        if (sides.isPresent() && Expressions.hasCall(implied)) {
          boolean inBranch = part instanceof Or;
          Expression key =
              visit(implied).mapChildren(side -> guardKey(side, earlier, sides.get(), inBranch));
          keys.add(key);
          ordered.add(key);
          isKey = !inBranch;
          if (JoinKeys.isGuarded(key)) {
            // Each such key can double a side's rows, so any further ones are tested on the pairs.
            joins.remove(sides.get());
          }
        }
      }
      if (part instanceof Or && Expressions.hasCall(part)) {
        withoutCalls(part).ifPresent(ordered::add);
      }
      if (!isKey) {
        ordered.add(visited);
      }
      earlier.add(visited);
    }
    return Conditions.inOrder(
        ordered, part -> Conditions.isPlain(part) || keys.contains(part), part -> true);
  }

  /** A key can hold the conditions on its own side. For any others, its errors must wait. */
  private static Expression guardKey(
      Expression key, List<Expression> earlier, Conditions.Sides sides, boolean inBranch) {
    if (!Expressions.hasStrictCall(key) || key instanceof GuardedKey) {
      return key;
    }
    List<Expression> own =
        earlier.stream()
            .filter(
                each -> each.deterministic() && Conditions.columns(each).subsetOf(sides.of(key)))
            .toList();
    Expression guarded = guard(key, own);
    return inBranch || own.size() < earlier.size() ? new GuardedKey(guarded) : guarded;
  }

  /**
   * Returns the joins whose keys may hold calls: the operator itself, or for a filter those that
   * would have no other key. A correlated filter becomes a join with the outer query.
   */
  private static List<Conditions.Sides> joinsToKey(
      List<Expression> conditions, LogicalPlan operator) {
    if (operator instanceof Join join) {
      return List.of(new Conditions.Sides(join));
    }
    AttributeSet own = operator.inputSet();
    AttributeSet outer =
        Conditions.columns(Conditions.all(conditions)).filter(column -> !own.contains(column));
    return Stream.concat(Stream.of(new Conditions.Sides(own, outer)), joinsWithoutKeys(operator))
        .filter(
            sides ->
                conditions.stream()
                    .noneMatch(each -> Conditions.isPlain(each) && sides.areJoinedBy(each)))
        .toList();
  }

  private static Stream<Conditions.Sides> joinsWithoutKeys(LogicalPlan plan) {
    Stream<Conditions.Sides> below =
        Scala.<LogicalPlan>list(plan.children()).stream()
            .flatMap(KeepCallsGuarded::joinsWithoutKeys);
    return plan instanceof Join join && JoinKeys.isInnerWithoutKeys(join)
        ? Stream.concat(Stream.of(new Conditions.Sides(join)), below)
        : below;
  }

  /** Returns the conditions that hold wherever this one does. */
  private static List<Expression> inEveryBranch(Expression condition) {
    if (!(condition instanceof Or either)) {
      return Conditions.split(condition);
    }
    List<Expression> right = inEveryBranch(either.right());
    return inEveryBranch(either.left()).stream()
        .filter(each -> right.stream().anyMatch(each::semanticEquals))
        .toList();
  }

  /** Returns a weaker condition, from which Spark can still take join keys and scan filters. */
  private static Optional<Expression> withoutCalls(Expression condition) {
    if (condition instanceof Or either) {
      return withoutCalls(either.left())
          .flatMap(left -> withoutCalls(either.right()).map(right -> new Or(left, right)));
    } else if (condition instanceof And both) {
      // A condition after a call may be safe only where the call holds, so it cannot be moved
      // alone.
      Stream<Expression> right =
          Conditions.isPlain(both.left())
              ? withoutCalls(both.right()).stream()
              : Conditions.split(both.right()).stream().filter(each -> !Conditions.mayFail(each));
      return Stream.concat(withoutCalls(both.left()).stream(), right).reduce(And::new);
    }
    return Optional.of(condition).filter(Conditions::isPlain);
  }
}
