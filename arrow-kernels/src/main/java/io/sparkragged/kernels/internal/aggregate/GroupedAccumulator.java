package io.sparkragged.kernels.internal.aggregate;

import io.sparkragged.kernels.RaggedException;
import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.memory.Column;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.apache.arrow.vector.FieldVector;

/**
 * The running state of one aggregate for many groups, which are numbered densely from 0. The state
 * is on the heap, and a group to which nothing was added is in the initial state.
 *
 * <p>Bad data in one group throws {@link BadRow}. After any error the accumulator must not be used.
 */
public interface GroupedAccumulator {
  /** The group of a row that is to be left out. */
  int NO_GROUP = -1;

  /** Makes the groups below {@code count} exist. */
  void ensureGroups(int count);

  /** Adds each row of the inputs to its group. A {@link RaggedException} tells a bad one. */
  void add(Column[] inputs, int[] groups);

  /** Returns a group's state as bytes that {@link #merge} takes, in any JVM. */
  byte[] state(int group);

  /** Gives a group's state as one or more states of moderate size, which merge to the whole. */
  default void forEachPiece(int group, Consumer<byte[]> action) {
    action.accept(state(group));
  }

  void merge(int group, byte[] state);

  /**
   * Returns how many of a group's rows the state holds as they are. Until a group has more,
   * aggregating them before a shuffle saves nothing.
   */
  default int rowsKept() {
    return 0;
  }

  /**
   * Returns the results of as many groups as the batch has rows, from {@code firstGroup} on. The
   * state stays as it is, since a window asks for a result after each row.
   */
  FieldVector results(int firstGroup, Batch batch);

  /** Returns about how much heap the state takes. */
  long bytes();

  /** The loop of {@link #add}, which notes the row that is bad. */
  static void forEachRow(Column input, IntConsumer addRow) {
    for (int row = 0; row < input.size(); row++) {
      try {
        addRow.accept(row);
      } catch (BadRow e) {
        throw new RaggedException(e.reason(), row);
      }
    }
  }
}
