package io.sparkragged.udf.internal.function;

import io.sparkragged.kernels.KernelContext;
import java.io.Serializable;
import org.apache.arrow.vector.FieldVector;

/** Computes one function over a batch: Arrow vectors in, an Arrow vector out. */
@FunctionalInterface
public interface Kernel extends Serializable {
  /**
   * Returns one entry for each row, in memory that it gets from the context.
   *
   * @param inputs the arguments that were given, but for options, in the order of the parameters
   */
  FieldVector apply(Inputs inputs, KernelContext context);

  default boolean isDeterministic() {
    return true;
  }

  /** Tells whether it reports each bad row to its batch's selection, rather than by throwing. */
  default boolean reportsBadRows() {
    return true;
  }

  /** Tells apart kernels that have the same name and arguments, as a user's can. */
  default Object identity() {
    return Kernel.class;
  }
}
