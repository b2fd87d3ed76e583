package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.shim.Scala;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.ConstraintHelper;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Keeps Spark from applying a call to rows that the query never gave it.
 *
 * <p>From {@code n = k} and a condition on {@code n}, Spark infers that condition on {@code k}, and
 * tests it before the join. That runs a call on the other side's rows, and turns a guard {@code n =
 * k} into true. So either the condition or the equality reads {@linkplain PinColumns a copy} of the
 * column. The one that comes later does, since the plan below must still equal one that is cached.
 *
 * <p>Since Spark 4.3, {@code k = 2} does the same: it infers each other condition with 2 for {@code
 * k}, which then passes the step that makes {@code k}.
 *
 * <p>An equality with a guarded key reads copies too. If Spark found one of its sides constant, it
 * would be no join key any more, and would be tested apart from its guards.
 */
public final class StopInference extends Rule<LogicalPlan> {
  private static final boolean INFERS_FROM_CONSTANTS =
      Arrays.stream(ConstraintHelper.class.getMethods())
          .anyMatch(method -> method.getName().equals("inferConstraintsFromLiteralBindings"));

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return new Walk().visit(plan);
  }

  private final class Walk {
    /** The columns on which alone a condition with a call has been tested. */
    private final Set<ExprId> tested = new HashSet<>();

    /** For a column that a call computes from one other, that other. */
    private final Map<ExprId, ExprId> inputOfCall = new HashMap<>();

    /** For a column that only renames another, the first of its names. */
    private final Map<ExprId, ExprId> original = new HashMap<>();

    LogicalPlan visit(LogicalPlan plan) {
      LogicalPlan operator =
          Expressions.mapSubqueries(plan.mapChildren(this::visit), StopInference.this::apply);
      if (operator instanceof Project project) {
        Scala.<NamedExpression>list(project.projectList()).forEach(this::define);
      }
      boolean hasCondition =
          operator instanceof Filter
              || (operator instanceof Join join && !JoinKeys.storesRows(join));
      if (!hasCondition || operator.expressions().isEmpty()) {
        return operator;
      }
      List<Expression> conditions = Conditions.conjuncts(operator.expressions().head());
      List<Attribute> equated = conditions.stream().flatMap(StopInference::equatedBy).toList();
      // A filter's equality on a call may be the only key of the join below it.
      Predicate<Expression> holdsCall =
          condition ->
              Expressions.hasStrictCall(condition)
                  && !(operator instanceof Filter && Conditions.couldBeKey(condition));
      List<Attribute> readByCalls =
          Stream.concat(
                  equated.stream(), conditions.stream().flatMap(StopInference::madeConstantBy))
              .filter(
                  column ->
                      conditions.stream()
                          .anyMatch(
                              each -> holdsCall.test(each) && each.references().contains(column)))
              .toList();
      // A filter further above a join keeps its equalities, since a copy could not be the key.
      boolean joins = operator instanceof Join || JoinKeys.isInner(operator.children().head());
      List<Attribute> testedBelow =
          equated.stream().filter(column -> joins && tested.contains(originalOf(column))).toList();
      List<Attribute> readByGuardedKeys =
          conditions.stream()
              .filter(condition -> joins && isGuardedEquality(condition))
              .flatMap(condition -> Scala.<Attribute>list(condition.references()).stream())
              .toList();
      conditions.forEach(this::noteTest);
      return PinColumns.pinAll(
          operator,
          List.of(
              new PinColumns.Pin(
                  readByGuardedKeys, StopInference::isGuardedEquality, operator instanceof Filter),
              new PinColumns.Pin(readByCalls, holdsCall, false),
              new PinColumns.Pin(
                  testedBelow,
                  condition -> equatedBy(condition).findAny().isPresent(),
                  operator instanceof Filter)));
    }

    private void define(NamedExpression field) {
      if (field instanceof Alias alias && alias.references().size() == 1) {
        ExprId input = originalOf(alias.references().iterator().next());
        if (Expressions.hasStrictCall(alias) || inputOfCall.containsKey(input)) {
          inputOfCall.put(alias.exprId(), inputOfCall.getOrDefault(input, input));
        } else if (alias.child() instanceof Attribute) {
          original.put(alias.exprId(), input);
        }
      }
    }

    private void noteTest(Expression condition) {
      if (condition.references().size() == 1) {
        ExprId column = originalOf(condition.references().iterator().next());
        if (Expressions.hasStrictCall(condition)) {
          tested.add(column);
        }
        Stream.ofNullable(inputOfCall.get(column)).forEach(tested::add);
      }
    }

    private ExprId originalOf(Attribute column) {
      return original.getOrDefault(column.exprId(), column.exprId());
    }
  }

  private static boolean isGuardedEquality(Expression condition) {
    return Conditions.couldBeKey(condition) && JoinKeys.isGuarded(condition);
  }

  /** Returns the column for which Spark may put in a constant, or none. */
  private static Stream<Attribute> madeConstantBy(Expression condition) {
    boolean isEquality =
        condition instanceof EqualTo
            || (condition instanceof In && condition.children().size() == 2);
    return INFERS_FROM_CONSTANTS && isEquality && condition.children().exists(Expression::foldable)
        ? Expressions.children(condition).stream()
            .map(side -> side instanceof Cast cast ? cast.child() : side)
            .filter(Attribute.class::isInstance)
            .map(Attribute.class::cast)
        : Stream.empty();
  }

  /** Returns the two columns of an equality from which Spark infers, or none. */
  private static Stream<Attribute> equatedBy(Expression condition) {
    List<Expression> sides =
        Expressions.children(condition).stream()
            .map(side -> side instanceof Cast cast ? cast.child() : side)
            .toList();
    return condition instanceof EqualTo && sides.stream().allMatch(Attribute.class::isInstance)
        ? sides.stream().map(Attribute.class::cast)
        : Stream.empty();
  }
}
