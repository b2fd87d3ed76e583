package io.sparkragged.udf.internal.exec.expression;

import io.sparkragged.bridge.internal.shim.OpaqueConditional;
import io.sparkragged.bridge.internal.shim.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** An {@code AND} or {@code OR} that the optimizer cannot take apart, so it keeps its order. */
public final class ShortCircuit extends OpaqueConditional {
  private static final long serialVersionUID = 1L;

  /** How the two sides are combined. */
  public enum Operator {
    AND,
    OR,
    /** The {@code AND} between the conditions of a filter, where NULL excludes a row too. */
    THEN
  }

  private final Expression left;
  private final Operator operator;
  private final Expression right;
  private final Expression plain;

  public ShortCircuit(Expression left, Operator operator, Expression right) {
    this.left = left;
    this.operator = operator;
    this.right = right;
    plain =
        switch (operator) {
          case AND -> new And(left, right);
          case OR -> new Or(left, right);
          case THEN -> new If(left, right, Literal.FalseLiteral());
        };
  }

  public Operator operator() {
    return operator;
  }

  @Override
  public @Nullable Object eval(InternalRow row) {
    return plain.eval(row);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return plain.doGenCode(context, result);
  }

  @Override
  public scala.collection.immutable.List<Expression> children() {
    return Scala.seq(List.of(left, right));
  }

  @Override
  public DataType dataType() {
    return DataTypes.BooleanType;
  }

  @Override
  public boolean nullable() {
    return left.nullable() || right.nullable();
  }

  @Override
  public String toString() {
    return "(" + left + " " + operator + " " + right + ")";
  }

  @Override
  protected List<Object> fields() {
    return List.of(left, operator, right);
  }

  @Override
  protected Expression withChildren(List<Expression> children) {
    return new ShortCircuit(children.get(0), operator, children.get(1));
  }
}
