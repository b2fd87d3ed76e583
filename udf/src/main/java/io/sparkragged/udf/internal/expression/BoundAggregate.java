package io.sparkragged.udf.internal.expression;

import io.sparkragged.udf.internal.function.Aggregation;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate with its types and options settled.
 *
 * @param inputs the positions of the arguments that the accumulator gets; the others are options
 */
public record BoundAggregate(
    String name,
    DataType resultType,
    Aggregation aggregation,
    List<Integer> inputs,
    int maxRowElements)
    implements Serializable {

  public NamedAccumulator newAccumulator() {
    return new NamedAccumulator(this);
  }

  /** Aggregations are lambdas, which have no equality. The name and the arguments imply them. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BoundAggregate that
        && name.equals(that.name)
        && resultType.equals(that.resultType)
        && maxRowElements == that.maxRowElements;
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }
}
