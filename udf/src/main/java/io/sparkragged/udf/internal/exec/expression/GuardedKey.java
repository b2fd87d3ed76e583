package io.sparkragged.udf.internal.exec.expression;

import io.sparkragged.bridge.internal.BadDataException;
import io.sparkragged.bridge.internal.shim.OpaqueConditional;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.kernels.RaggedException;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A join key with a call that conditions on the join's other side guard. The last optimizer rule
 * defers the key's errors until a pair of rows has met those conditions. Where it cannot, the key
 * fails at once, and says how else to write the join.
 */
public final class GuardedKey extends OpaqueConditional {
  private static final long serialVersionUID = 1L;

  private final Expression value;

  public GuardedKey(Expression value) {
    this.value = value;
  }

  /** Returns the reason for which a call refused its row, or null for any other failure. */
  public static @Nullable String faultOf(Exception failure) {
    // An exception that a user's function throws arrives wrapped in an IllegalStateException.
    return failure instanceof RaggedException || failure instanceof IllegalStateException
        ? failure.getMessage()
        : null;
  }

  static RaggedException withAdvice(String fault) {
    return new BadDataException(
        fault
            + ". The call is a join key; to leave out such rows, write IF(condition, call, NULL)"
            + " with a condition on the call's own side, or use the function's try_ twin",
        0);
  }

  /** Called by generated code too. */
  public RuntimeException explain(RuntimeException failure) {
    String fault = faultOf(failure);
    if (fault == null) {
      return failure;
    }
    RaggedException explained = withAdvice(fault);
    explained.initCause(failure);
    return explained;
  }

  @Override
  public @Nullable Object eval(InternalRow row) {
    try {
      return value.eval(row);
    } catch (RuntimeException failure) {
      throw explain(failure);
    }
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    String self = context.addReferenceObj("key", this, GuardedKey.class.getName());
    String outcome = context.freshName("outcome");
    ExprCode tried = value.genCode(context);
    String closing =
        "%1$s = %2$s; } catch (RuntimeException %3$s) { throw %4$s.explain(%3$s); }"
            .formatted(outcome, boxed(tried), context.freshName("failure"), self);
    return resultOf(
        context,
        result,
        block("Object " + outcome + " = null; try {").$plus(tried.code()).$plus(block(closing)),
        outcome);
  }

  @Override
  public scala.collection.immutable.List<Expression> children() {
    return Scala.seq(List.of(value));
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
    return "guarded_key";
  }

  @Override
  protected List<Object> fields() {
    return List.of(value);
  }

  @Override
  protected Expression withChildren(List<Expression> children) {
    return new GuardedKey(children.get(0));
  }
}
