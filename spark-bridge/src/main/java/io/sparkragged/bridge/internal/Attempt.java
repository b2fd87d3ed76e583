package io.sparkragged.bridge.internal;

import io.sparkragged.bridge.internal.shim.OpaqueConditional;
import io.sparkragged.bridge.internal.shim.Scala;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.Block;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A value, or the reason that its row has none: {@code struct<value, fault>}. A row that has an
 * earlier fault keeps that, and is not evaluated.
 *
 * <p>Spark computes no part of the value ahead, where its failure would not be caught.
 */
public final class Attempt extends OpaqueConditional {
  public static final String VALUE = "value";
  public static final String FAULT = "fault";
  private static final long serialVersionUID = 1L;

  /** Tells a row's faults from those of the run. */
  public interface Judge extends Serializable {
    /** Returns the reason, or null if the row's data is not to blame. */
    @Nullable String faultOf(Exception failure);
  }

  private final Expression earlierFault;
  private final Expression value;
  private final Judge judge;

  public Attempt(Expression earlierFault, Expression value, Judge judge) {
    this.earlierFault = earlierFault;
    this.value = value;
    this.judge = judge;
  }

  public Expression earlierFault() {
    return earlierFault;
  }

  public Expression value() {
    return value;
  }

  /** Returns an attempt of another value, on the same rows. */
  public Attempt of(Expression other) {
    return new Attempt(earlierFault, other, judge);
  }

  @Override
  public Object eval(InternalRow row) {
    Object earlier = earlierFault.eval(row);
    try {
      return outcome(earlier == null ? value.eval(row) : null, earlier);
    } catch (Exception failure) {
      return failed(failure);
    }
  }

  /** Called by generated code too. */
  public InternalRow outcome(@Nullable Object result, @Nullable Object fault) {
    return new GenericInternalRow(new Object[] {result, fault});
  }

  /** Called by generated code too. */
  public InternalRow failed(Exception failure) {
    return outcome(null, faultOf(failure));
  }

  /** Returns the row's fault, or throws the failure again if the row is not to blame. */
  public UTF8String faultOf(Exception failure) {
    String fault = judge.faultOf(failure);
    if (fault == null) {
      throw Scala.<RuntimeException>throwUnchecked(failure);
    }
    return UTF8String.fromString(fault);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    String self = context.addReferenceObj("attempt", this, Attempt.class.getName());
    String outcome = context.freshName("outcome");
    String failure = context.freshName("failure");
    ExprCode earlier = earlierFault.genCode(context);
    ExprCode tried = value.genCode(context);
    String opening =
        "Object %1$s = null; if (!%3$s) { %1$s = %2$s.outcome(null, %4$s); } else { try {"
            .formatted(outcome, self, earlier.isNull().code(), earlier.value().code());
    String closing =
        "%1$s = %2$s.outcome(%3$s, null); } catch (Exception %4$s) { %1$s = %2$s.failed(%4$s); } }"
            .formatted(outcome, self, boxed(tried), failure);
    Block code = earlier.code().$plus(block(opening)).$plus(tried.code()).$plus(block(closing));
    return resultOf(context, result, code, outcome);
  }

  /** Else the optimizer would copy it into each filter and field that reads its result. */
  @Override
  public boolean deterministic() {
    return false;
  }

  @Override
  public scala.collection.immutable.List<Expression> children() {
    return Scala.seq(List.of(earlierFault, value));
  }

  @Override
  public DataType dataType() {
    return new StructType().add(VALUE, value.dataType()).add(FAULT, DataTypes.StringType);
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public String prettyName() {
    return "attempt";
  }

  @Override
  protected List<Object> fields() {
    return List.of(earlierFault, value, judge);
  }

  @Override
  protected Expression withChildren(List<Expression> children) {
    return new Attempt(children.get(0), children.get(1), judge);
  }
}
