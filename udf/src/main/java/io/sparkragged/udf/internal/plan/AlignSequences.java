package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.expression.RaggedAggregate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.ResolvedHint;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataTypes;

/**
 * Gives the ordered aggregates of one grouping or window one order of rows, where they have the
 * same order key and filter.
 *
 * <pre>
 * collect_sequence(a, t)     ties go by a
 * collect_sequence(b, t)     ties go by a, b
 * collect_sequence(c, t)     ties go by a, b, c
 * </pre>
 *
 * <p>A call needs only the values of the calls before it, since the later ones reorder rows that it
 * cannot tell apart. Each call then stands alone: the optimizer may drop any of them, and a stream
 * keeps one state for each.
 */
public final class AlignSequences extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!plan.containsPattern(TreePattern.AGGREGATE_EXPRESSION())) {
      return plan;
    }
    LogicalPlan operator = Expressions.mapSubqueries(plan.mapChildren(this::apply), this::apply);
    if (!operator.expressions().exists(field -> field.exists(AlignSequences::isOrdered))) {
      return operator;
    }
    Orders orders = new Orders();
    List<Window> earlier = new ArrayList<>();
    orders.lookBelow(operator.children().head(), earlier);
    if (!(operator instanceof Window window)) {
      return operator.mapExpressions(orders::align);
    }
    // Each withColumn makes a Window of its own, and may drop the column that it collects.

    earlier.stream()
        .filter(other -> orders.specOf(other).equals(orders.specOf(window)))
        .forEach(other -> other.mapExpressions(orders::align));
    LogicalPlan aligned = window.mapExpressions(orders::align);
    AttributeSet dropped = aligned.missingInput();
    return dropped.isEmpty()
        ? aligned
        : new Project(Scala.seq(Scala.list(window.output())), keeping(dropped, aligned));
  }

  /** Lets some columns through the projections that drop them. */
  private static LogicalPlan keeping(AttributeSet columns, LogicalPlan plan) {
    if (columns.subsetOf(plan.outputSet()) || !passesColumnsOn(plan)) {
      return plan;
    }
    LogicalPlan below = plan.mapChildren(child -> keeping(columns, child));
    if (!(below instanceof Project project)) {
      return below;
    }
    List<NamedExpression> fields = Scala.list(project.projectList());
    Scala.<Attribute>list(project.child().output()).stream()
        .filter(column -> columns.contains(column) && !project.outputSet().contains(column))
        .forEach(fields::add);
    return new Project(Scala.seq(fields), project.child());
  }

  private static boolean passesColumnsOn(LogicalPlan plan) {
    return plan instanceof Project
        || plan instanceof Window
        || plan instanceof Filter
        || plan instanceof Sort
        || plan instanceof RepartitionOperation
        || plan instanceof RebalancePartitions
        || plan instanceof ResolvedHint
        || plan instanceof SubqueryAlias;
  }

  /** DISTINCT calls each have rows of their own. */
  static boolean isOrdered(Expression expression) {
    return expression instanceof AggregateExpression call
        && call.aggregateFunction() instanceof RaggedAggregate function
        && function.isOrdered()
        && !call.isDistinct();
  }

  /** The values that have been collected so far, for each order. */
  private static final class Orders {
    private final Map<List<Expression>, List<Expression>> values = new HashMap<>();
    private final Map<Expression, Expression> aliasOfValue = new HashMap<>();
    private final Map<ExprId, Expression> firstAliases = new HashMap<>();

    /** Notes the aliases below an operator, and lists the windows there from the lowest up. */
    void lookBelow(LogicalPlan plan, List<Window> windows) {
      if (!passesColumnsOn(plan)) {
        return;
      }
      lookBelow(plan.children().head(), windows);
      if (plan instanceof Window window) {
        windows.add(window);
      } else if (plan instanceof Project project) {
        for (NamedExpression field : Scala.list(project.projectList())) {
          if (field instanceof Alias alias && alias.deterministic()) {
            define(alias);
          }
        }
      }
    }

    /**
     * The analyzer names a window's computed arguments, and a SQL function's, anew for each use.
     */
    private void define(Alias alias) {
      Expression value = meaning(alias.child());
      firstAliases.put(
          alias.exprId(),
          value instanceof Attribute
              ? value
              : aliasOfValue.computeIfAbsent(value, key -> alias.toAttribute()));
    }

    List<List<Expression>> specOf(Window window) {
      return List.of(
          meanings(Scala.list(window.partitionSpec())), meanings(Scala.list(window.orderSpec())));
    }

    Expression align(Expression expression) {
      if (!isOrdered(expression)) {
        return expression.mapChildren(this::align);
      }
      AggregateExpression call = (AggregateExpression) expression;
      RaggedAggregate function = (RaggedAggregate) call.aggregateFunction();
      Expression value = function.inputs().get(0);
      List<Expression> order = Scala.list(call.filter().toList());
      order.addAll(List.of(function.condition(), function.inputs().get(1)));
      List<Expression> before = values.computeIfAbsent(meanings(order), key -> new ArrayList<>());
      int position = meanings(before).indexOf(meaning(value));
      if (position < 0) {
        position = before.size();
        before.add(value);
      }
      // A plan that was normalized before keeps the order that it got then.
      if (position == 0 || !function.tieBreakers().isEmpty()) {
        return call;
      }
      RaggedAggregate aligned = function.breakingTiesBy(before.subList(0, position));
      return call.mapChildren(part -> part instanceof RaggedAggregate ? aligned : part);
    }

    private List<Expression> meanings(List<? extends Expression> expressions) {
      return expressions.stream().map(this::meaning).toList();
    }

    /** Returns a form that is equal for expressions that compute the same. */
    private Expression meaning(Expression expression) {
      return substitute(expression).canonicalized();
    }

    private Expression substitute(Expression expression) {
      if (expression instanceof Attribute column) {
        return firstAliases.getOrDefault(column.exprId(), column);
      }
      Expression substituted = withoutNames(expression).mapChildren(this::substitute);
      return aliasOfValue.getOrDefault(substituted.canonicalized(), substituted);
    }

    /** The names of a struct's fields take no part in its order. PIVOT adds a NULL of its type. */
    private static Expression withoutNames(Expression expression) {
      if (expression instanceof CreateNamedStruct struct) {
        List<Expression> unnamed = new ArrayList<>();
        Scala.<Expression>list(struct.valExprs())
            .forEach(value -> unnamed.addAll(List.of(Literal$.MODULE$.apply(""), value)));
        return new CreateNamedStruct(Scala.seq(unnamed));
      }
      return expression instanceof Literal literal && literal.value() == null
          ? new Literal(null, DataTypes.NullType)
          : expression;
    }
  }
}
