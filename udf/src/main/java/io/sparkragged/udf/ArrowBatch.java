package io.sparkragged.udf;

import io.sparkragged.kernels.KernelContext;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;

/**
 * What an {@link ArrowFunction} is given for one call. Later releases may add methods, so do not
 * implement it.
 */
public interface ArrowBatch {
  /** Returns the number of rows, which is at least one. */
  int rowCount();

  /**
   * Returns an argument, with one entry for each row and the declared type. A NULL argument is a
   * NULL entry, and a constant is repeated. Nothing else reads this vector, so changing,
   * transferring or closing it does no harm.
   *
   * @param index the parameter's position, from 0
   */
  FieldVector argument(int index);

  /**
   * Returns a new, empty vector of the declared result type. It has room for {@link #rowCount}
   * entries; the elements of lists and the bytes of strings need Arrow's {@code setSafe} or a
   * writer. Call {@code setValueCount} on it last.
   */
  FieldVector newResult();

  /** Returns the allocator for any other Arrow memory that this call needs. Do not close it. */
  BufferAllocator allocator();

  /**
   * Returns the context for calling the kernels of {@code io.sparkragged.kernels}, with {@link
   * #allocator} and the session's limits. Return or close each vector that a kernel gives you.
   */
  KernelContext kernelContext();
}
