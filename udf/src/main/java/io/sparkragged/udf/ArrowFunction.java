package io.sparkragged.udf;

import io.sparkragged.kernels.RaggedException;
import java.io.Serializable;
import org.apache.arrow.vector.FieldVector;

/**
 * The code of an {@link ArrowUdf}: Arrow vectors in, an Arrow vector out.
 *
 * <p>Each task deserializes an instance of its own and never calls it from two threads at once, so
 * a {@code transient} field can hold what is costly to set up.
 *
 * <p>A row's result must not depend on the other rows of its batch. A batch can have any number of
 * rows from one up, and a row can be passed again when its batch is split.
 */
@FunctionalInterface
public interface ArrowFunction extends Serializable {
  /**
   * Computes one batch.
   *
   * <p>No Arrow memory may outlive the call. The arguments, the returned vector and those from
   * {@link ArrowBatch#newResult} are closed for you. Anything else that is still allocated on
   * return is freed too, but fails the task as a leak.
   *
   * @param batch the arguments and the allocator, valid only during this call
   * @return a vector of the declared result type whose value count is {@link ArrowBatch#rowCount};
   *     it may be an argument, or share memory with one
   * @throws Exception to fail the task, which frees all memory from the batch's allocator. A {@link
   *     RaggedException} names the bad row, so that the rows before it are still handed on
   */
  FieldVector apply(ArrowBatch batch) throws Exception;
}
