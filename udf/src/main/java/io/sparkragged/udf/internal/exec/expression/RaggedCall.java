package io.sparkragged.udf.internal.exec.expression;

import io.sparkragged.bridge.internal.shim.JavaExpression;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.function.ArgumentConversion;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.Block;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A call of any kernel. The planner moves it into a batch operator where it can; anywhere else it
 * runs its kernel on a batch of one row.
 *
 * <p>It is never foldable, or a call on constants would fail in spite of its guard and put results
 * of any size into the plan.
 */
public final class RaggedCall extends JavaExpression {
  private static final long serialVersionUID = 1L;

  private final ResolvedCall function;
  private final scala.collection.immutable.List<Expression> arguments;

  private transient @Nullable DataType dataType;
  private transient @Nullable RowEvaluator evaluator;

  public RaggedCall(ResolvedCall function, scala.collection.immutable.List<Expression> arguments) {
    this.function = function;
    this.arguments = arguments;
  }

  public ResolvedCall function() {
    return function;
  }

  /** Returns the arguments that the kernel gets. */
  public List<Expression> inputs() {
    return function.inputs().stream().map(position -> arguments.apply((int) position)).toList();
  }

  /** Called by generated code too, where each instance of a class needs its own buffers. */
  public RowEvaluator newEvaluator() {
    return new RowEvaluator(function, inputs());
  }

  @Override
  public @Nullable Object eval(InternalRow row) {
    if (evaluator == null) {
      evaluator = newEvaluator();
    }
    return evaluator.evaluate(row);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    String self = context.addReferenceObj("call", this, RaggedCall.class.getName());
    String state =
        context.addMutableState(
            RowEvaluator.class.getName(),
            "ragged",
            name -> name + " = " + self + ".newEvaluator();",
            false,
            true);
    Block code = block("");
    List<String> values = new ArrayList<>();
    for (Expression input : inputs()) {
      ExprCode value = input.genCode(context);
      code = code.$plus(value.code());
      values.add(boxed(value));
    }
    return resultOf(
        context, result, code, state + ".apply(new Object[] {" + String.join(", ", values) + "})");
  }

  @Override
  public scala.collection.immutable.List<Expression> children() {
    return arguments;
  }

  @Override
  public DataType dataType() {
    if (dataType == null) {
      dataType = function.resultTypeFor(Scala.list(arguments));
    }
    return dataType;
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public boolean deterministic() {
    return function.scalar().kernel().isDeterministic() && super.deterministic();
  }

  @Override
  public boolean stateful() {
    return true;
  }

  /** From Spark 4.0 on, this keeps the optimizer from moving a filter ahead of its guard. */
  @SuppressWarnings("MissingOverride")
  public boolean throwable() {
    return true;
  }

  @Override
  public String prettyName() {
    return isConversion() ? "converted" : function.name();
  }

  /** A conversion is implicit, so it shows neither in a column's name nor in a view's text. */
  @Override
  public String sql() {
    return isConversion() ? arguments.head().sql() : super.sql();
  }

  private boolean isConversion() {
    return function.scalar().kernel() instanceof ArgumentConversion;
  }

  @Override
  public String toString() {
    Object table = function.scalar().table();
    return arguments.mkString(prettyName() + "(", ", ", table == null ? ")" : ", " + table + ")");
  }

  @Override
  protected List<Object> fields() {
    return List.of(function, arguments);
  }

  @Override
  protected Expression withChildren(List<Expression> children) {
    return new RaggedCall(function, Scala.seq(children));
  }
}
