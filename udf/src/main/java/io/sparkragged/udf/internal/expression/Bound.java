package io.sparkragged.udf.internal.expression;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataType$;
import org.jspecify.annotations.Nullable;

/** A function or an aggregate with its types and options settled. */
public abstract class Bound implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Call call;

  /**
   * What a call in a query has settled.
   *
   * @param argumentTypes the types from which {@code resultType} was derived
   * @param inputs the positions of the arguments that are computed on; the others are options
   */
  public record Call(
      String name,
      List<DataType> argumentTypes,
      DataType resultType,
      List<Integer> inputs,
      int maxRowElements)
      implements Serializable {}

  protected Bound(Call call) {
    this.call = call;
  }

  public final String name() {
    return call.name();
  }

  public final DataType resultType() {
    return call.resultType();
  }

  /**
   * Returns the result's type for the arguments as they are now. An outer join or a grouping set
   * can let NULL into an argument after the call is bound, and Spark reads a NULL as 0 where the
   * type denies it.
   */
  public final DataType resultTypeFor(List<Expression> arguments) {
    for (int i = 0; i < arguments.size(); i++) {
      if (!DataType$.MODULE$.equalsIgnoreCompatibleNullability(
          arguments.get(i).dataType(), call.argumentTypes().get(i))) {
        return resultType().asNullable();
      }
    }
    return resultType();
  }

  public final int argumentCount() {
    return call.argumentTypes().size();
  }

  public final List<Integer> inputs() {
    return call.inputs();
  }

  public final int maxRowElements() {
    return call.maxRowElements();
  }

  /** Stands for the code, as lambdas have no equality. Our names and their arguments imply it. */
  protected Object identity() {
    return name();
  }

  /** Leaves the types to the arguments, so that a call equals its like that was bound earlier. */
  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Bound that
        && name().equals(that.name())
        && maxRowElements() == that.maxRowElements()
        && identity().equals(that.identity());
  }

  @Override
  public final int hashCode() {
    return name().hashCode();
  }

  @Override
  public final String toString() {
    return name();
  }
}
