package io.sparkragged.bridge.internal.shim;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.ConditionalExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * An expression of which Spark and the batch planner compute no part ahead. Spark would do so with
 * the repeated parts of any input that it is told is always evaluated.
 */
public abstract class OpaqueConditional extends JavaExpression implements ConditionalExpression {
  private static final long serialVersionUID = 1L;

  @Override
  public scala.collection.immutable.List<Expression> alwaysEvaluatedInputs() {
    return Scala.seq(List.of());
  }

  /** Spark 3.5 lacks this method. */
  @SuppressWarnings("MissingOverride")
  public ConditionalExpression withNewAlwaysEvaluatedInputs(
      scala.collection.immutable.Seq<Expression> inputs) {
    return this;
  }

  @Override
  @SuppressWarnings({"rawtypes", "unchecked"})
  public scala.collection.immutable.List branchGroups() {
    return Scala.seq(List.of());
  }

  @Override
  public boolean foldable() {
    return false;
  }
}
