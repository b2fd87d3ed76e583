package io.sparkragged.udf.internal.function;

import io.sparkragged.bridge.internal.BadDataException;
import io.sparkragged.bridge.internal.shim.JavaExpression;
import io.sparkragged.bridge.internal.shim.Scala;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Casts a fill value to the type of the elements, and fails if that would change it.
 *
 * <p>Inside a {@code try_} call it is boxed instead: a struct around the value, and NULL where the
 * value does not fit. The call can then tell a bad row from a fill value that is NULL.
 */
public final class ExactCast extends JavaExpression {
  private static final long serialVersionUID = 1L;

  private final Expression child;
  private final Target target;
  private final boolean boxed;
  private transient @Nullable ExactConversion conversion;

  /** The type to cast to, and what an error names. */
  public record Target(String function, String parameter, DataType type, String zone)
      implements Serializable {
    public String misfit(String value) {
      return parameter + " is " + value + ", which does not fit into " + type.simpleString();
    }
  }

  public ExactCast(Expression child, Target target, boolean boxed) {
    this.child = child;
    this.target = target;
    this.boxed = boxed;
  }

  public boolean isBoxed() {
    return boxed;
  }

  /** Called by generated code too. */
  public @Nullable Object convert(@Nullable Object value) {
    if (conversion == null) {
      conversion = new ExactConversion(target.zone());
    }
    Object result = null;
    if (value != null) {
      result = conversion.convert(value, child.dataType(), target.type()).orElse(null);
      if (result == null && boxed) {
        return null;
      } else if (result == null) {
        String text = conversion.describe(value, child.dataType());
        throw new BadDataException(target.function() + ": " + target.misfit(text), 0);
      }
    }
    return boxed ? new GenericInternalRow(new Object[] {result}) : result;
  }

  @Override
  public @Nullable Object eval(InternalRow row) {
    return convert(child.eval(row));
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    String self = context.addReferenceObj("cast", this, ExactCast.class.getName());
    ExprCode value = child.genCode(context);
    return resultOf(context, result, value.code(), self + ".convert(" + boxed(value) + ")");
  }

  @Override
  public scala.collection.immutable.List<Expression> children() {
    return Scala.seq(List.of(child));
  }

  @Override
  public DataType dataType() {
    return boxed ? new StructType().add("value", target.type()) : target.type();
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public boolean foldable() {
    return child.foldable();
  }

  /** The cast is implicit, so it shows neither in a column's name nor in a view's text. */
  @Override
  public String sql() {
    return child.sql();
  }

  @Override
  public String toString() {
    return "exact_cast(" + child + " as " + target.type().simpleString() + ")";
  }

  @Override
  protected List<Object> fields() {
    return List.of(child, target, boxed);
  }

  @Override
  protected Expression withChildren(List<Expression> children) {
    return new ExactCast(children.get(0), target, boxed);
  }
}
