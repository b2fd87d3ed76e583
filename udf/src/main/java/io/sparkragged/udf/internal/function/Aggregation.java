package io.sparkragged.udf.internal.function;

import io.sparkragged.kernels.internal.aggregate.GroupedAccumulator;
import java.io.Serializable;

/** Computes one aggregate over many groups at once, from Arrow batches. */
@FunctionalInterface
public interface Aggregation extends Serializable {
  /** Its inputs are the arguments that were given, but for options, in order. */
  GroupedAccumulator newAccumulator();
}
