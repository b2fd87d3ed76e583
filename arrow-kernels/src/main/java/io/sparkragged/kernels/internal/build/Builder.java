package io.sparkragged.kernels.internal.build;

import io.sparkragged.kernels.internal.memory.Storage;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * The description of one column of a result, to which a kernel appends row by row. Builders nest as
 * the result's type does, and hold no Arrow memory.
 */
public interface Builder {
  long size();

  void appendNull();

  /** Drops the entries from {@code size} on, with all that was appended inside them. */
  void truncate(int size);

  /** Returns the most elements at any one depth among the entries from {@code first} on. */
  long mostElementsSince(int first);

  Field field(String name);

  void writeTo(Storage target);
}
