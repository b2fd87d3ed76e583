package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.expression.RaggedCall;
import io.sparkragged.udf.internal.function.ExactCast;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.ConditionalExpression;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.CreateMap;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.DivModLike;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.HigherOrderFunction;
import org.apache.spark.sql.catalyst.expressions.Murmur3Hash;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.TernaryExpression;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.catalyst.expressions.UnaryExpression;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/** Small things that the planning rules do with expressions. */
final class Expressions {
  private Expressions() {}

  public static List<Expression> children(Expression expression) {
    return Scala.list(expression.children());
  }

  static boolean hasCall(Expression expression) {
    return expression.exists(part -> part instanceof RaggedCall);
  }

  /** Tells whether it has a call that a row can fail, which a {@code try_} twin is not. */
  static boolean hasStrictCall(Expression expression) {
    return expression.exists(
        part -> part instanceof RaggedCall call && !call.function().nullOnError());
  }

  static Expression mapAggregates(
      Expression expression, Function<AggregateExpression, Expression> replace) {
    return expression instanceof AggregateExpression aggregate
        ? replace.apply(aggregate)
        : expression.mapChildren(child -> mapAggregates(child, replace));
  }

  /** Replaces each part that computes the same as {@code part}. */
  static Expression replace(Expression expression, Expression part, Expression replacement) {
    // A field's name is no part of its canonical form, and must stay.
    return !(expression instanceof Alias) && expression.semanticEquals(part)
        ? replacement
        : expression.mapChildren(child -> replace(child, part, replacement));
  }

  /** Applies a rule to the subqueries of one operator. */
  static LogicalPlan mapSubqueries(LogicalPlan operator, UnaryOperator<LogicalPlan> rule) {
    return operator.subqueries().isEmpty()
        ? operator
        : operator.mapExpressions(expression -> mapSubqueries(expression, rule));
  }

  private static Expression mapSubqueries(Expression expression, UnaryOperator<LogicalPlan> rule) {
    return expression instanceof SubqueryExpression subquery
        ? subquery.withNewPlan(rule.apply(subquery.plan()))
        : expression.mapChildren(child -> mapSubqueries(child, rule));
  }

  public static Alias alias(Expression expression, String name) {
    return alias(expression, name, NamedExpression.newExprId());
  }

  static Alias alias(Expression expression, String name, ExprId id) {
    return new Alias(
        expression, name, id, Scala.seq(List.of()), scala.Option.empty(), Scala.seq(List.of()));
  }

  static Expression field(Expression struct, int ordinal) {
    return new GetStructField(struct, ordinal, scala.Option.empty());
  }

  /** Returns those of the columns that some expressions read, in order. */
  static List<NamedExpression> columnsRead(
      List<Attribute> columns, List<? extends Object> expressions) {
    AttributeSet read =
        AttributeSet.apply(
            Scala.<Expression>seq(expressions.stream().map(Expression.class::cast).toList()));
    return columns.stream().filter(read::contains).map(NamedExpression.class::cast).toList();
  }

  /** Returns a plan with just these fields, so that a scan reads no others. */
  public static LogicalPlan select(List<NamedExpression> fields, LogicalPlan plan) {
    return fields.equals(Scala.list(plan.output())) ? plan : new Project(Scala.seq(fields), plan);
  }

  /** Returns a plan with more fields after its own. */
  static LogicalPlan append(LogicalPlan plan, List<? extends NamedExpression> more) {
    List<NamedExpression> fields = Scala.list(plan.output());
    fields.addAll(more);
    return select(fields, plan);
  }

  /**
   * Returns how many of an expression's children, from the first, Spark evaluates whenever it
   * evaluates the expression, without catching their errors. Only those can be computed ahead.
   */
  static int alwaysEvaluatedChildren(Expression expression) {
    if (expression instanceof TryEval
        || expression instanceof DivModLike
        || expression instanceof Pmod) {
      // A division looks at its divisor first.
      return 0;
    }
    if (expression instanceof RaggedCall
        || expression instanceof ExactCast
        || expression instanceof CreateArray
        || expression instanceof CreateMap
        || expression instanceof CreateNamedStruct
        || expression instanceof Murmur3Hash
        || expression instanceof XxHash64) {
      return expression.children().size();
    }
    boolean startsWithFirstChild =
        expression instanceof UnaryExpression
            || expression instanceof BinaryExpression
            || expression instanceof TernaryExpression
            || expression instanceof ConditionalExpression
            || expression instanceof HigherOrderFunction
            || expression instanceof Concat;
    return startsWithFirstChild ? Math.min(1, expression.children().size()) : 0;
  }
}
