package io.sparkragged.kernels.internal.aggregate;

import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.memory.Column;
import java.io.Serializable;
import org.apache.arrow.vector.FieldVector;

/** Computes an aggregate over frames that slide along the rows of its inputs. */
@FunctionalInterface
public interface FrameKernel extends Serializable {
  /**
   * Gives each row of the batch the result for the inputs' rows from its start up to its end.
   * Neither the starts nor the ends ever fall.
   */
  FieldVector apply(Column[] inputs, int[] starts, int[] ends, Batch batch);
}
