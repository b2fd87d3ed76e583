package io.sparkragged.udf.internal.function;

import io.sparkragged.kernels.internal.aggregate.GroupedAccumulator;
import java.io.Serializable;
import java.util.function.Supplier;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * What computes a call, once the types of its arguments and the values of its options are known.
 * Its inputs are the arguments that were given, but for options, in order.
 */
public sealed interface BoundFunction extends Serializable {
  DataType resultType();

  /** A row function. */
  static BoundFunction of(DataType resultType, Kernel kernel) {
    return new Scalar(resultType, kernel, null);
  }

  /** A row function that may have a faster way for rows that are not in Arrow. */
  static BoundFunction of(DataType resultType, Kernel kernel, @Nullable DirectPath directPath) {
    return new Scalar(resultType, kernel, directPath);
  }

  static BoundFunction aggregate(DataType resultType, Accumulators accumulators) {
    return new Aggregate(resultType, accumulators, false);
  }

  /**
   * An aggregate that lists its first input in the order of its second. Its accumulator must break
   * ties by any further inputs, and last by the first.
   */
  static BoundFunction orderedAggregate(DataType resultType, Accumulators accumulators) {
    return new Aggregate(resultType, accumulators, true);
  }

  /** Makes an empty accumulator, on any executor. */
  interface Accumulators extends Supplier<GroupedAccumulator>, Serializable {}

  record Scalar(DataType resultType, Kernel kernel, @Nullable DirectPath directPath)
      implements BoundFunction {}

  record Aggregate(DataType resultType, Accumulators accumulators, boolean isOrdered)
      implements BoundFunction {}
}
