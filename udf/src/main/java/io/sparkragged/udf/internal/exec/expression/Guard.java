package io.sparkragged.udf.internal.exec.expression;

import io.sparkragged.bridge.internal.shim.OpaqueConditional;
import io.sparkragged.bridge.internal.shim.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * NULL for the rows that a condition excludes, else a value. It is an {@code IF} that the optimizer
 * cannot take apart, so the value keeps its guard wherever it is moved. The condition is a copy, so
 * all its parts are repeated, and the earlier ones may be guarding the later ones.
 */
public final class Guard extends OpaqueConditional {
  private static final long serialVersionUID = 1L;

  private final Expression excluded;
  private final Expression value;

  public Guard(Expression excluded, Expression value) {
    this.excluded = excluded;
    this.value = value;
  }

  public Expression excluded() {
    return excluded;
  }

  public Expression value() {
    return value;
  }

  @Override
  public @Nullable Object eval(InternalRow row) {
    return Boolean.TRUE.equals(excluded.eval(row)) ? null : value.eval(row);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return new If(excluded, new Literal(null, dataType()), value).doGenCode(context, result);
  }

  @Override
  public scala.collection.immutable.List<Expression> children() {
    return Scala.seq(List.of(excluded, value));
  }

  @Override
  public DataType dataType() {
    return value.dataType();
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public String prettyName() {
    return "null_where";
  }

  @Override
  protected List<Object> fields() {
    return List.of(excluded, value);
  }

  @Override
  protected Expression withChildren(List<Expression> children) {
    return new Guard(children.get(0), children.get(1));
  }
}
