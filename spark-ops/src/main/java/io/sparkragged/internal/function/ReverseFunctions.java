package io.sparkragged.internal.function;

import static io.sparkragged.udf.internal.function.Parameter.Kind.COUNT;
import static io.sparkragged.udf.internal.function.Parameter.column;
import static io.sparkragged.udf.internal.function.Parameter.option;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.ReverseSequence;
import io.sparkragged.udf.internal.function.Arguments;
import io.sparkragged.udf.internal.function.BoundFunction;
import io.sparkragged.udf.internal.function.DirectPath;
import io.sparkragged.udf.internal.function.Parameter;
import io.sparkragged.udf.internal.function.UnboundFunction;
import io.sparkragged.udf.internal.function.UnboundFunction.Example;
import io.sparkragged.udf.internal.function.WrongCall;
import java.util.List;
import org.apache.spark.sql.types.ArrayType;

/** Defines {@code reverse_sequence}. */
final class ReverseFunctions {
  private static final UnboundFunction REVERSE_SEQUENCE =
      new UnboundFunction(
          "reverse_sequence",
          List.of(
              column("values", "tensor"),
              Parameter.of(COUNT, "length", "lengths"),
              option("seq_axis", 1),
              option("batch_axis", 0)),
          """
          Reverses the first `length` entries of a sequence and leaves the rest in place.

          If `length` is a number, rows count as axis 0, so `seq_axis` 1 reverses the row's own
          entries and 2 those of each list in it. It must lie between 0 and the sequence's size.

          If it is an array, the row holds a whole tensor and this is `tf.reverse_sequence` on it,
          with one length for each position on `batch_axis`. The tensor may be ragged where
          `batch_axis` comes first, and must else be rectangular between the two axes.

          The function is its own gradient.
          """,
          List.of(
              new Example("reverse_sequence(array(1, 2, 3, 4), 3)", "[3, 2, 1, 4]"),
              new Example(
                  "reverse_sequence(array(array(1, 2, 3), array(4, 5)), array(3, 2))",
                  "[[3, 2, 1], [5, 4]]")),
          arguments -> isTensorForm(arguments) ? bindTensor(arguments) : bindRow(arguments));

  static final List<UnboundFunction> ALL = List.of(REVERSE_SEQUENCE);

  private ReverseFunctions() {}

  /** A bare NULL is a number, unless the axes make sense only for a tensor. */
  private static boolean isTensorForm(Arguments arguments) {
    return arguments.isList("length")
        || (Types.isUntyped(arguments.type("length"))
            && arguments.integerOption("batch_axis") != 0);
  }

  private static BoundFunction bindRow(Arguments arguments) {
    ArrayType values = arguments.list("values");
    arguments.count("length");
    int sequenceAxis = axis(arguments, "seq_axis", 1, Types.depth(values));
    axis(arguments, "batch_axis", 0, 0);
    return BoundFunction.of(
        values,
        (inputs, context) ->
            ReverseSequence.reverse(inputs.list(0), inputs.get(1), sequenceAxis, context),
        sequenceAxis == 1 ? DirectPath.firstWithStartReversed(values) : null);
  }

  private static BoundFunction bindTensor(Arguments arguments) {
    ArrayType tensor = arguments.list("tensor", 2);
    arguments.integers("lengths", 1);
    int sequenceAxis = axis(arguments, "seq_axis", 0, Types.depth(tensor) - 1);
    int batchAxis = axis(arguments, "batch_axis", 0, Types.depth(tensor) - 1);
    if (sequenceAxis == batchAxis) {
      throw new WrongCall("seq_axis and batch_axis are both " + batchAxis + " but must differ");
    }
    return BoundFunction.of(
        tensor,
        (inputs, context) ->
            ReverseSequence.reverseTensor(
                inputs.list(0), inputs.list(1), sequenceAxis, batchAxis, context));
  }

  private static int axis(Arguments arguments, String name, int lowest, int highest) {
    int axis = arguments.integerOption(name);
    if (axis < lowest || axis > highest) {
      throw new WrongCall(
          name
              + " is "
              + axis
              + " but must be "
              + (lowest == highest ? lowest : "between " + lowest + " and " + highest)
              + " for "
              + arguments.type("values").simpleString()
              + " with lengths of the type "
              + arguments.type("length").simpleString());
    }
    return axis;
  }
}
