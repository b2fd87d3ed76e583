package io.sparkragged.udf.internal.exec.expression;

import io.sparkragged.bridge.internal.shim.OpaqueConditional;
import io.sparkragged.bridge.internal.shim.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Fails with the deferred fault of a {@link GuardedKey}, and is true where there is none. */
public final class RaiseFault extends OpaqueConditional {
  private static final long serialVersionUID = 1L;

  private final Expression fault;

  public RaiseFault(Expression fault) {
    this.fault = fault;
  }

  /** Called by generated code too. */
  public static Object check(@Nullable Object reason) {
    if (reason != null) {
      throw GuardedKey.withAdvice(reason.toString());
    }
    return true;
  }

  @Override
  public Object eval(InternalRow row) {
    return check(fault.eval(row));
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    ExprCode reason = fault.genCode(context);
    return resultOf(
        context, result, reason.code(), getClass().getName() + ".check(" + boxed(reason) + ")");
  }

  @Override
  public scala.collection.immutable.List<Expression> children() {
    return Scala.seq(List.of(fault));
  }

  @Override
  public DataType dataType() {
    return DataTypes.BooleanType;
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public String prettyName() {
    return "raise_fault";
  }

  @Override
  protected List<Object> fields() {
    return List.of(fault);
  }

  @Override
  protected Expression withChildren(List<Expression> children) {
    return new RaiseFault(children.get(0));
  }
}
