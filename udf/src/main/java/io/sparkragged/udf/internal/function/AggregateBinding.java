package io.sparkragged.udf.internal.function;

import org.apache.spark.sql.types.DataType;

/**
 * The implementation of a call of an aggregate.
 *
 * @param isOrdered whether it lists its first input in the order of its second. Its accumulator
 *     then breaks ties by any further inputs, and last by the first.
 */
public record AggregateBinding(DataType resultType, Aggregation aggregation, boolean isOrdered)
    implements Implementation {
  public AggregateBinding(DataType resultType, Aggregation aggregation) {
    this(resultType, aggregation, false);
  }
}
