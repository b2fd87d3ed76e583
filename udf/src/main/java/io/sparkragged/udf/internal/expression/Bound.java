package io.sparkragged.udf.internal.expression;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** A function or an aggregate with its types and options settled. */
public abstract class Bound implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Call call;

  /**
   * What a call in a query has settled.
   *
   * @param inputs the positions of the arguments that are computed on; the others are options
   */
  public record Call(String name, DataType resultType, List<Integer> inputs, int maxRowElements)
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

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Bound that
        && call.equals(that.call)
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
