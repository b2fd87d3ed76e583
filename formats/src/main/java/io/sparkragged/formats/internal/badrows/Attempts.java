package io.sparkragged.formats.internal.badrows;

import io.sparkragged.bridge.internal.Attempt;
import io.sparkragged.bridge.internal.shim.FunctionNames;
import io.sparkragged.bridge.internal.shim.Scala;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.expressions.CreateStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowFunction;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.functions;

/** Makes columns of {@link Attempt}, in a SparkSession that has been prepared for it. */
public final class Attempts {
  private static final String WHOLE = "ragged_attempt";
  private static final String ARGUMENTS = "ragged_attempt_arguments";

  /** How a new column is computed. */
  public enum Kind {
    /** From its row alone. */
    ROW,
    /** Over a window of rows. */
    WINDOW,
    /** As any number of rows, as by {@code explode}. */
    GENERATOR
  }

  private Attempts() {}

  public static void prepare(SparkSession spark, Attempt.Judge judge) {
    FunctionRegistry registry = spark.sessionState().functionRegistry();
    registry.registerFunction(
        FunctionNames.builtIn(WHOLE),
        new ExpressionInfo(Attempt.class.getName(), WHOLE),
        given -> new Attempt(given.apply(0), given.apply(1), judge));
    registry.registerFunction(
        FunctionNames.builtIn(ARGUMENTS),
        new ExpressionInfo(Attempt.class.getName(), ARGUMENTS),
        given ->
            new Attempt(
                given.apply(0),
                CreateStruct.create(Scala.seq(arguments(given.apply(1), true).toList())),
                judge));
  }

  public static Column of(Column earlierFault, Column value) {
    return functions.call_function(WHOLE, earlierFault, value);
  }

  /** Attempts what the generator or the windows in a value take from each row. */
  public static Column ofArguments(Column earlierFault, String sql, Kind kind) {
    // A generator is the outermost call, and Spark 3.5 refuses one inside another function.
    String value = kind == Kind.GENERATOR ? sql.replaceFirst("\\w+(?=`?\\s*\\()", "struct") : sql;
    return functions.call_function(ARGUMENTS, earlierFault, functions.expr(value));
  }

  /** Tells how the column that makes {@code after} of {@code before} is computed. */
  public static Kind kind(Dataset<Row> before, Dataset<Row> after) {
    LogicalPlan from = before.queryExecution().analyzed();
    LogicalPlan to = after.queryExecution().analyzed();
    if (count(to, Generate.class) > count(from, Generate.class)) {
      return Kind.GENERATOR;
    }
    return count(to, Window.class) > count(from, Window.class) ? Kind.WINDOW : Kind.ROW;
  }

  private static int count(LogicalPlan plan, Class<?> operator) {
    return (operator.isInstance(plan) ? 1 : 0)
        + Scala.<LogicalPlan>list(plan.children()).stream()
            .mapToInt(child -> count(child, operator))
            .sum();
  }

  private static Stream<Expression> arguments(Expression expression, boolean isArgument) {
    if (expression instanceof WindowFrame) {
      return Stream.empty();
    }
    if (isArgument && !expression.exists(Attempts::spansRows)) {
      return Stream.of(expression);
    }
    return Scala.<Expression>list(expression.children()).stream()
        .flatMap(child -> arguments(child, spansRows(expression)));
  }

  private static boolean spansRows(Expression expression) {
    return expression instanceof WindowExpression
        || expression instanceof WindowFunction
        || expression instanceof WindowSpecDefinition
        || expression instanceof WindowFrame
        || expression instanceof SortOrder
        || expression instanceof AggregateExpression
        || expression instanceof AggregateFunction;
  }
}
