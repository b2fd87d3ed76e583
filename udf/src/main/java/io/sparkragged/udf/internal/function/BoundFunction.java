package io.sparkragged.udf.internal.function;

import io.sparkragged.bridge.internal.Shared;
import io.sparkragged.kernels.internal.aggregate.FrameKernel;
import io.sparkragged.kernels.internal.aggregate.GroupedAccumulator;
import java.io.Serializable;
import java.util.function.Supplier;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * What computes a call, once the types of its arguments and the values of its options are known.
 * Its inputs are the given arguments in order, without the options.
 */
public sealed interface BoundFunction extends Serializable {
  DataType resultType();

  /** A row function. */
  static BoundFunction of(DataType resultType, Kernel kernel) {
    return of(resultType, kernel, null);
  }

  /** A row function that may have a faster way for rows that are not in Arrow. */
  static BoundFunction of(DataType resultType, Kernel kernel, @Nullable DirectPath directPath) {
    return new Scalar(resultType, kernel, directPath, null);
  }

  /**
   * A row function whose kernel also takes a read-only table, such as a vocabulary. The tasks of an
   * executor share one copy of it, so it must be safe for several threads. Calls on different
   * tables are different calls.
   */
  static <T extends Serializable> BoundFunction withTable(
      DataType resultType, Shared<T> table, TableKernel<T> kernel) {
    return new Scalar(
        resultType, (inputs, context) -> kernel.apply(table.value(), inputs), null, table);
  }

  static BoundFunction aggregate(DataType resultType, Accumulators accumulators) {
    return new Aggregate(resultType, accumulators, null, false);
  }

  /**
   * An aggregate that lists its first input in the order of its second. Its accumulator must break
   * ties by any further inputs, and last by the first. {@code frames} does the same for sliding
   * windows.
   *
   * @param ignoresNulls whether both leave out the rows whose first input is NULL
   */
  static BoundFunction orderedAggregate(
      DataType resultType, Accumulators accumulators, FrameKernel frames, boolean ignoresNulls) {
    return new Aggregate(resultType, accumulators, frames, ignoresNulls);
  }

  /** Makes an empty accumulator, on any executor. */
  interface Accumulators extends Supplier<GroupedAccumulator>, Serializable {}

  /** Returns one entry for each row, built in {@link Inputs#newBatch}. */
  interface TableKernel<T> extends Serializable {
    FieldVector apply(T table, Inputs inputs);
  }

  record Scalar(
      DataType resultType,
      Kernel kernel,
      @Nullable DirectPath directPath,
      @Nullable Shared<?> table)
      implements BoundFunction {}

  record Aggregate(
      DataType resultType,
      Accumulators accumulators,
      @Nullable FrameKernel frames,
      boolean ignoresNulls)
      implements BoundFunction {}
}
