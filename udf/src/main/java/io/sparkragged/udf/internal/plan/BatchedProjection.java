package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.Attempt;
import io.sparkragged.bridge.internal.Settings;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.RaggedProjectExec;
import io.sparkragged.udf.internal.exec.expression.Guard;
import io.sparkragged.udf.internal.exec.expression.RaggedCall;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Plans a projection that holds calls as up to three steps.
 *
 * <pre>
 * Project          size(r)                        what surrounds a call
 * RaggedProject    fill(reverse(x, n), 0) AS r    the calls, fused, and fields without any
 * (planned anew)   slice(tile(a, c), 1, 9) AS x   arguments with a call somewhere inside
 * </pre>
 *
 * <p>{@link BatchableCalls} tells which calls leave their place.
 */
final class BatchedProjection {
  private BatchedProjection() {}

  static boolean applies(List<NamedExpression> fields) {
    return fields.stream().anyMatch(field -> BatchableCalls.occurIn((Expression) field))
        && Settings.vectorized();
  }

  /** Projects the output of an operator that is already planned. */
  static SparkPlan over(List<NamedExpression> fields, SparkPlan child) {
    if (applies(fields)) {
      return plan(fields, Scala.list(child.output()), below -> over(below, child));
    }
    return fields.equals(Scala.list(child.output()))
        ? child
        : new ProjectExec(Scala.seq(fields), child);
  }

  /** {@code select} plans the step below, which computes the given fields from the columns. */
  static SparkPlan plan(
      List<NamedExpression> fields,
      List<Attribute> columns,
      Function<List<NamedExpression>, SparkPlan> select) {
    Fields below = new Fields();
    Fields calls = new Fields();
    List<NamedExpression> batched = new ArrayList<>();
    List<NamedExpression> above = new ArrayList<>();
    for (NamedExpression field : fields) {
      Expression expression = (Expression) field;
      if (BatchableCalls.isWhole(expression) || !BatchableCalls.occurIn(expression)) {
        batched.add(
            (NamedExpression)
                BatchableCalls.replace(expression, call -> detachArguments(call, below)));
        above.add(field.toAttribute());
      } else {
        above.add(
            (NamedExpression)
                BatchableCalls.replace(
                    expression, call -> calls.add(detachArguments(call, below))));
      }
    }
    boolean needsStepAbove = !calls.aliases.isEmpty();
    if (needsStepAbove) {
      batched.addAll(calls.aliases.values());
      Expressions.columnsRead(columns, above).stream()
          .filter(column -> !batched.contains(column))
          .forEach(batched::add);
    }
    List<NamedExpression> input = new ArrayList<>(Expressions.columnsRead(columns, batched));
    input.addAll(below.aliases.values());
    SparkPlan operator = new RaggedProjectExec(Scala.seq(batched), select.apply(input));
    return needsStepAbove ? new ProjectExec(Scala.seq(above), operator) : operator;
  }

  /** Moves to the step below each outermost call that can be batched. */
  static Expression detachCalls(Expression expression, Fields below) {
    return BatchableCalls.replace(expression, below::add);
  }

  /** Moves to the step below each argument that is no call but has one inside. */
  private static Expression detachArguments(Expression tree, Fields below) {
    if (tree instanceof Guard guard) {
      return new Guard(
          guard.excluded(),
          detachArguments(guard.value(), part -> below.add(new Guard(guard.excluded(), part))));
    }
    return tree instanceof Attempt ? tree : detachArguments(tree, below::add);
  }

  private static Expression detachArguments(Expression call, UnaryOperator<Expression> detach) {
    return call.mapChildren(
        argument -> {
          if (argument instanceof RaggedCall) {
            return detachArguments(argument, detach);
          }
          return BatchableCalls.occurIn(argument) ? detach.apply(argument) : argument;
        });
  }

  /** Expressions that one step computes for the next, each once. */
  static final class Fields {
    final Map<Expression, NamedExpression> aliases = new LinkedHashMap<>();

    /** Returns a plan with these fields and the columns of {@code plan} that others read. */
    LogicalPlan over(LogicalPlan plan, List<?> others) {
      List<NamedExpression> fields =
          new ArrayList<>(Expressions.columnsRead(Scala.list(plan.output()), others));
      fields.addAll(aliases.values());
      return Expressions.select(fields, plan);
    }

    Attribute add(Expression expression) {
      return aliases
          .computeIfAbsent(
              expression.canonicalized(),
              key -> Expressions.alias(expression, expression.prettyName()))
          .toAttribute();
    }
  }
}
