package io.sparkragged.internal.function;

import static io.sparkragged.udf.internal.function.Parameter.column;

import io.sparkragged.kernels.Gather;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.udf.internal.function.BoundFunction;
import io.sparkragged.udf.internal.function.Numbers;
import io.sparkragged.udf.internal.function.UnboundFunction;
import io.sparkragged.udf.internal.function.UnboundFunction.Example;
import java.util.List;

/** Defines {@code ragged_gather} and its gradient. */
final class GatherFunctions {
  private static final UnboundFunction RAGGED_GATHER =
      new UnboundFunction(
          "ragged_gather",
          List.of(column("params"), column("indices")),
          """
          Picks the entries of `params` at a list of positions, as `tf.gather` does on axis 0.

          The entries may have any type. An index outside `params` is an error, a negative one too.
          """,
          List.of(new Example("ragged_gather(array('a', 'b', 'c'), array(2, 0, 2))", "[c, a, c]")),
          arguments -> {
            arguments.integers("indices", 1);
            return BoundFunction.of(
                arguments.list("params"),
                (inputs, context) -> Gather.gather(inputs.list(0), inputs.list(1), context));
          });

  private static final UnboundFunction RAGGED_GATHER_GRAD =
      new UnboundFunction(
          "ragged_gather_grad",
          List.of(column("grad"), column("indices"), column("dense_shape")),
          """
          The gradient of `ragged_gather`, as IndexedSlices in the order of `indices`.

          `dense_shape` is the shape of `params`.
          """,
          List.of(
              new Example(
                  "ragged_gather_grad(array(1, 2, 4), array(2, 0, 2), array(3))",
                  "{[2, 0, 2], [1, 2, 4], [3]}")),
          arguments -> {
            arguments.integers("indices", 1);
            return BoundFunction.of(
                SlicesTypes.of(
                    Numbers.reduced(SlicesTypes.takeValues(arguments, "grad"), Reduction.SUM)),
                (inputs, context) ->
                    Gather.gradient(inputs.list(0), inputs.list(1), inputs.list(2), context));
          });

  static final List<UnboundFunction> ALL = List.of(RAGGED_GATHER, RAGGED_GATHER_GRAD);

  private GatherFunctions() {}
}
