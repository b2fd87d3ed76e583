package io.sparkragged.udf.internal.plan;

import io.sparkragged.udf.internal.Scala;
import io.sparkragged.udf.internal.expression.Guard;
import io.sparkragged.udf.internal.expression.RaggedCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Keeps {@code AND}, {@code OR} and an aggregate's {@code FILTER} guarding the calls behind them.
 *
 * <p>Spark reorders conditions, pushes them below joins, and computes repeated parts up front. So
 * each such call gets its own copy of the conditions before it, in a {@link Guard}.
 */
public final class KeepCallsGuarded extends Rule<LogicalPlan> {
  /** Runs on the analyzed plan. A running SparkSession cannot be given such a rule. */
  public static final KeepCallsGuarded BEFORE_OPTIMIZER = new KeepCallsGuarded(true);

  /** Also sees the conditions that merging filters makes. */
  public static final KeepCallsGuarded IN_OPTIMIZER = new KeepCallsGuarded(false);

  private final boolean beforeOptimizer;

  private KeepCallsGuarded(boolean beforeOptimizer) {
    this.beforeOptimizer = beforeOptimizer;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    LogicalPlan operator = plan.mapChildren(this::apply);
    if (!operator.expressions().exists(expression -> expression.exists(this::needsVisit))) {
      return operator;
    }
    return operator instanceof Aggregate grouping
        ? visitGrouping(grouping)
        : operator.mapExpressions(expression -> visit(expression, operator));
  }

  /** Where a field repeats a grouping key, it must stay equal to it. So a key is guarded apart. */
  private LogicalPlan visitGrouping(Aggregate grouping) {
    Map<Expression, Expression> nameOfKey = new HashMap<>();
    Map<Expression, Expression> guardedKeyOfName = new HashMap<>();
    for (Expression key : Scala.list(grouping.groupingExpressions())) {
      if (key.children().nonEmpty()) {
        Expression name = Expressions.alias(key, "key").toAttribute();
        nameOfKey.putIfAbsent(key.canonicalized(), name);
        guardedKeyOfName.put(name, visit(key, grouping));
      }
    }
    return grouping.mapExpressions(
        expression ->
            restoreKeys(
                visit(hideKeys(expression, nameOfKey, grouping), grouping), guardedKeyOfName));
  }

  /** An aggregate gets its guards here, before a condition around it is copied. */
  private Expression hideKeys(
      Expression expression, Map<Expression, Expression> nameOfKey, Aggregate grouping) {
    if (expression instanceof AggregateExpression aggregate) {
      return visitAggregate(aggregate, grouping);
    }
    // A field's name is no part of its canonical form, and must stay.
    Expression name =
        expression instanceof Alias ? null : nameOfKey.get(expression.canonicalized());
    return name != null
        ? name
        : expression.mapChildren(child -> hideKeys(child, nameOfKey, grouping));
  }

  private static Expression restoreKeys(
      Expression expression, Map<Expression, Expression> keyOfName) {
    Expression key = keyOfName.get(expression);
    return key != null ? key : expression.mapChildren(child -> restoreKeys(child, keyOfName));
  }

  private Expression visit(Expression expression, LogicalPlan operator) {
    if (expression instanceof SubqueryExpression subquery) {
      return beforeOptimizer ? subquery.withNewPlan(apply(subquery.plan())) : subquery;
    } else if (expression instanceof AggregateExpression aggregate) {
      return visitAggregate(aggregate, operator);
    } else if (isShortCircuit(expression)) {
      return visitCondition(expression, List.of(), operator);
    }
    return expression instanceof Guard
        ? expression
        : expression.mapChildren(child -> visit(child, operator));
  }

  private Expression visitAggregate(AggregateExpression aggregate, LogicalPlan operator) {
    Expression visited = aggregate.mapChildren(part -> visit(part, operator));
    if (aggregate.filter().isEmpty()) {
      return visited;
    }
    List<Expression> excluded =
        List.of(new Not(new EqualNullSafe(aggregate.filter().get(), Literal.TrueLiteral())));
    return visited.mapChildren(
        part ->
            part instanceof AggregateFunction
                ? part.mapChildren(argument -> guard(argument, excluded))
                : part);
  }

  /** {@code exclusions} are conditions, in order, under each of which no call may run. */
  private Expression visitCondition(
      Expression condition, List<Expression> exclusions, LogicalPlan operator) {
    if (isShortCircuit(condition)) {
      List<Expression> sides = Expressions.children(condition);
      List<Expression> more = new ArrayList<>(exclusions);
      addExclusions(sides.get(0), condition instanceof Or, more);
      return condition.withNewChildren(
          Scala.seq(
              List.of(
                  visitCondition(sides.get(0), exclusions, operator),
                  visitCondition(sides.get(1), more, operator))));
    }
    Expression visited = visit(condition, operator);
    boolean mayJoin =
        (visited instanceof EqualTo || visited instanceof EqualNullSafe)
            && visited.children().forall(side -> side.references().nonEmpty());
    return mayJoin
        ? visited.mapChildren(
            key ->
                guard(
                    key,
                    exclusions.stream().filter(each -> isOnOneSide(each, key, operator)).toList()))
        : guard(visited, exclusions);
  }

  private Expression guard(Expression value, List<Expression> exclusions) {
    if (value instanceof Guard || !value.exists(part -> part instanceof RaggedCall)) {
      return value;
    }
    return exclusions.stream()
        .filter(this::canCopy)
        .reduce(Or::new)
        .<Expression>map(excluded -> new Guard(excluded, value))
        .orElse(value);
  }

  private static void addExclusions(
      Expression condition, boolean deciding, List<Expression> exclusions) {
    if (deciding ? condition instanceof Or : condition instanceof And) {
      Expressions.children(condition).forEach(side -> addExclusions(side, deciding, exclusions));
    } else {
      exclusions.add(deciding ? condition : new Not(condition));
    }
  }

  private static boolean isShortCircuit(Expression expression) {
    return expression instanceof And || expression instanceof Or;
  }

  /** Spark keeps the order around a random condition itself, and rewrites subqueries only once. */
  private boolean canCopy(Expression condition) {
    return condition.deterministic()
        && (beforeOptimizer || !condition.exists(part -> part instanceof SubqueryExpression));
  }

  /** A call that reads one side of a join must stay usable as that side's key. */
  private static boolean isOnOneSide(Expression condition, Expression call, LogicalPlan operator) {
    return !(operator instanceof Join)
        || operator
            .children()
            .forall(
                side ->
                    !call.references().subsetOf(side.outputSet())
                        || condition.references().subsetOf(side.outputSet()));
  }

  private boolean needsVisit(Expression expression) {
    return expression instanceof RaggedCall
        || (beforeOptimizer && expression instanceof SubqueryExpression);
  }
}
