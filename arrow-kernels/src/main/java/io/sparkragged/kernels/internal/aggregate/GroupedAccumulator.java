package io.sparkragged.kernels.internal.aggregate;

import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.memory.Column;
import org.apache.arrow.vector.FieldVector;

/**
 * The running state of one aggregate for many groups, which are numbered densely from 0. The state
 * is on the heap, and a group to which nothing was added is in the initial state.
 *
 * <p>Bad data throws {@link BadRow}, after which the accumulator must not be used.
 */
public interface GroupedAccumulator {
  /** The group of a row that is to be left out. */
  int NO_GROUP = -1;

  /** Makes the groups below {@code count} exist. */
  void ensureGroups(int count);

  /** Adds each row of the inputs to its group. */
  void add(Column[] inputs, int[] groups);

  /** Returns a group's state as bytes that {@link #merge} takes, in any JVM. */
  byte[] state(int group);

  void merge(int group, byte[] state);

  /**
   * Returns the results of as many groups as the batch has rows, from {@code firstGroup} on. The
   * state stays as it is, since a window asks for a result after each row.
   */
  FieldVector results(int firstGroup, Batch batch);

  /** Returns about how much heap the state takes. */
  long bytes();
}
