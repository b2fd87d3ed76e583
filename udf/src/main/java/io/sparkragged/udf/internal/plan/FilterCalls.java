package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.expression.RaggedCall;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.optimizer.CollapseProject;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds the filters that the optimizer has merged and pushed down. Each call stays behind the
 * conditions before it, and one that is repeated is computed once.
 *
 * <pre>
 * Project  f(x) AS k                         Project  c AS k
 * Filter   a AND f(x) > 0        becomes     Filter   c > 0
 *                                            Project  *, f(x) AS c
 *                                            Filter   a
 * </pre>
 */
final class FilterCalls {
  private FilterCalls() {}

  @SuppressWarnings("ReferenceEquality")
  static LogicalPlan apply(LogicalPlan plan) {
    if (plan instanceof Filter filter && hasCall(filter)) {
      return rebuild(filter, Scala.list(filter.output()));
    } else if (plan instanceof Project project
        && project.child() instanceof Filter filter
        && hasCall(filter)) {
      LogicalPlan rebuilt = rebuild(filter, Scala.list(project.projectList()));
      return rebuilt instanceof Project ? rebuilt : new Project(project.projectList(), rebuilt);
    }
    LogicalPlan visited = plan.mapChildren(FilterCalls::apply);
    // With its calls computed further down, the projection below may merge with this one, whose
    // calls the next round then finds in the filter.
    return visited != plan && plan instanceof Project && plan.children().head() instanceof Project
        ? CollapseProject.apply(visited)
        : visited;
  }

  private static boolean hasCall(Filter filter) {
    return filter.condition().deterministic()
        && (Expressions.hasCall(filter.condition())
            || (filter.child() instanceof Filter below && hasCall(below)));
  }

  private static LogicalPlan rebuild(Filter top, List<NamedExpression> fields) {
    Expression condition = top.condition();
    LogicalPlan plan = top.child();
    while (plan instanceof Filter filter && filter.condition().deterministic()) {
      condition = new And(filter.condition(), condition);
      plan = filter.child();
    }
    plan = apply(plan);
    List<Expression> waiting = Conditions.split(condition);
    List<Expression> ready = new ArrayList<>();
    while (!waiting.isEmpty()) {
      List<Object> readers = new ArrayList<>(waiting);
      readers.addAll(fields);
      Expression repeated = findRepeated(waiting.get(0), readers);
      if (repeated == null) {
        ready.add(waiting.remove(0));
        continue;
      }
      // A scan sees only the filter that is right above it.
      List<Expression> safe = waiting.stream().filter(each -> !Conditions.mayFail(each)).toList();
      AttributeSet scanned = top.inputSet();
      safe.stream().filter(each -> each.references().subsetOf(scanned)).forEach(ready::add);
      waiting.removeAll(ready);

      Alias column = Expressions.alias(repeated, repeated.prettyName());
      plan = Expressions.append(filter(ready, plan), List.of(column));
      ready.clear();
      waiting.replaceAll(each -> Expressions.replace(each, repeated, column.toAttribute()));
      fields.replaceAll(
          each ->
              (NamedExpression)
                  Expressions.replace((Expression) each, repeated, column.toAttribute()));
    }
    return Expressions.select(fields, filter(ready, plan));
  }

  /** Spark has planned for each subquery already, so none can be copied any more. */
  private static LogicalPlan filter(List<Expression> conditions, LogicalPlan plan) {
    return conditions.isEmpty()
        ? plan
        : new Filter(
            Conditions.inOrder(
                conditions,
                Conditions::isPlain,
                each -> !each.exists(part -> part instanceof SubqueryExpression)),
            plan);
  }

  /** Returns a part with a call that is always evaluated and occurs again, or null. */
  private static @Nullable Expression findRepeated(Expression expression, List<Object> readers) {
    if (!Expressions.hasCall(expression)) {
      return null;
    }
    int count = count(expression, readers);
    for (int i = 0; i < Expressions.alwaysEvaluatedChildren(expression); i++) {
      Expression inner = findRepeated(expression.children().apply(i), readers);
      if (inner != null) {
        // Nested calls that only occur together stay fused.
        return expression instanceof RaggedCall && count == count(inner, readers)
            ? expression
            : inner;
      }
    }
    return count > 1 ? expression : null;
  }

  private static int count(Expression part, List<?> readers) {
    return readers.stream()
        .map(Expression.class::cast)
        .mapToInt(each -> each.semanticEquals(part) ? 1 : count(part, Expressions.children(each)))
        .sum();
  }
}
