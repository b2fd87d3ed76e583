package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.memory.Column;

/** Reverses a row's tensor by a length for each position on its batch axis. */
final class TensorReverser {
  private final Reverser reverser;
  private final Column lengthLists;
  private final int sequenceAxis;
  private final int batchAxis;
  private int firstLength;
  private int lengthCount;

  TensorReverser(Reverser reverser, Column lengthLists, int sequenceAxis, int batchAxis) {
    this.reverser = reverser;
    this.lengthLists = lengthLists;
    this.sequenceAxis = sequenceAxis;
    this.batchAxis = batchAxis;
  }

  void reverseRow(int row) {
    Checks.sumOfLengths("lengths", lengthLists, row);
    firstLength = lengthLists.start(row);
    lengthCount = lengthLists.length(row);
    descend(0, row);
  }

  /** Walks down to whichever of the two axes comes first. */
  private void descend(int axis, int list) {
    Column lists = reverser.lists[axis];
    if (lists.isNull(list)) {
      reverser.output[axis].appendNull();
      return;
    }
    int start = lists.start(list);
    int size = lists.length(list);
    if (axis == batchAxis) {
      checkBatchSize(size);
      for (int position = 0; position < size; position++) {
        reverser.reverse(axis + 1, start + position, length(position));
      }
    } else if (axis == sequenceAxis) {
      reverseAcross(start, size);
    } else {
      for (int inner = start; inner < start + size; inner++) {
        descend(axis + 1, inner);
      }
    }
    reverser.output[axis].endList();
  }

  /** The sequence axis comes first, so each entry on the batch axis comes from its own step. */
  private void reverseAcross(int firstStep, int steps) {
    for (int position = 0; position < lengthCount; position++) {
      Reverser.checkLength(length(position), steps);
    }
    int entriesPerStep = checkRectangular(firstStep, steps);
    for (int step = 0; step < steps; step++) {
      gather(sequenceAxis + 1, firstStep + step, step, entriesPerStep);
    }
  }

  private void gather(int axis, int list, int step, int entriesPerStep) {
    int start = reverser.lists[axis].start(list);
    for (int position = 0; position < reverser.lists[axis].length(list); position++) {
      if (axis < batchAxis) {
        gather(axis + 1, start + position, step, entriesPerStep);
      } else {
        int length = (int) length(position);
        int sourceStep = step < length ? length - 1 - step : step;
        int entry = start + position + (sourceStep - step) * entriesPerStep;
        reverser.entries.append(entry, entry + 1);
      }
    }
    reverser.output[axis].endList();
  }

  /** Checks the lists below the sequence axis, and returns the batch-axis entries in one step. */
  private int checkRectangular(int firstStep, int steps) {
    int from = firstStep;
    int to = firstStep + steps;
    for (int axis = sequenceAxis + 1; axis <= batchAxis && from < to; axis++) {
      Column lists = reverser.lists[axis];
      for (int list = from; list < to; list++) {
        if (lists.isNull(list) || lists.length(list) != lists.length(from)) {
          throw new BadRow(
              "the tensor must be rectangular where seq_axis comes before batch_axis, but axis "
                  + axis
                  + " has "
                  + (lists.isNull(list)
                      ? "a NULL list"
                      : "sizes " + lists.length(from) + " and " + lists.length(list)));
        }
      }
      if (axis == batchAxis) {
        checkBatchSize(lists.length(from));
      }
      from = lists.start(from);
      to = lists.start(to);
    }
    return steps == 0 ? 0 : (to - from) / steps;
  }

  private void checkBatchSize(int size) {
    Checks.sameCount("the batch axis", size, "lengths", lengthCount);
  }

  private long length(int position) {
    return lengthLists.elements().integer(firstLength + position);
  }
}
