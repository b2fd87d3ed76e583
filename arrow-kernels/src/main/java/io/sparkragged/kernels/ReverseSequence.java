package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.memory.Column;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;

/** Reverses the leading entries of sequences. Each form is its own gradient. */
public final class ReverseSequence {
  private ReverseSequence() {}

  /**
   * Reverses the first {@code length} entries of each row and leaves the rest in place.
   *
   * <pre>
   * values [a, b, c, d]   length 3   gives [c, b, a, d]
   * </pre>
   *
   * @param length integers, each between 0 and the size of what it reverses
   * @param sequenceAxis 1 for the row's own entries, 2 for those of each list in it, and so on
   */
  public static ListVector reverse(
      ListVector values, FieldVector length, int sequenceAxis, KernelContext context) {
    Batch batch = context.batch(values, length);
    Column rows = new Column(values);
    Column lengths = Column.ofIntegers(length, 0, "length");
    checkAxis("sequenceAxis", sequenceAxis, 1, rows.depth());
    Reverser reverser = new Reverser(batch, rows, sequenceAxis);
    return reverser.build(
        lengths,
        row -> reverser.reverse(0, row, Checks.notNegative("length", lengths.integer(row))));
  }

  /**
   * Applies {@code tf.reverse_sequence} to the tensor that each row holds.
   *
   * <pre>
   * tensor [[a, b, c], [d, e]]   lengths [3, 2]   gives [[c, b, a], [e, d]]
   * </pre>
   *
   * <p>Axes count from 0 within the row. If the sequence axis comes first, the tensor must be
   * rectangular from there to the batch axis.
   *
   * @param lengths lists of integers, with one length for each position on the batch axis
   */
  public static ListVector reverseTensor(
      ListVector tensor,
      ListVector lengths,
      int sequenceAxis,
      int batchAxis,
      KernelContext context) {
    Batch batch = context.batch(tensor, lengths);
    Column rows = new Column(tensor);
    Column lengthLists = Column.ofIntegers(lengths, 1, "lengths");
    checkAxis("sequenceAxis", sequenceAxis, 0, rows.depth() - 1);
    checkAxis("batchAxis", batchAxis, 0, rows.depth() - 1);
    if (sequenceAxis == batchAxis) {
      throw new IllegalArgumentException("sequenceAxis and batchAxis are both " + batchAxis);
    }
    Reverser reverser = new Reverser(batch, rows, Math.max(sequenceAxis, batchAxis) + 1);
    TensorReverser tensors = new TensorReverser(reverser, lengthLists, sequenceAxis, batchAxis);
    return reverser.build(lengthLists, tensors::reverseRow);
  }

  private static void checkAxis(String name, int axis, int lowest, int highest) {
    if (axis < lowest || axis > highest) {
      throw new IllegalArgumentException(
          name + " is " + axis + " but must be between " + lowest + " and " + highest);
    }
  }
}
