package io.sparkragged.internal.function;

import static io.sparkragged.udf.internal.function.Parameter.Kind.COUNT;
import static io.sparkragged.udf.internal.function.Parameter.column;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.LengthsTile;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.udf.internal.function.Arguments;
import io.sparkragged.udf.internal.function.BoundFunction;
import io.sparkragged.udf.internal.function.Numbers;
import io.sparkragged.udf.internal.function.Parameter;
import io.sparkragged.udf.internal.function.UnboundFunction;
import io.sparkragged.udf.internal.function.UnboundFunction.Example;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/** Defines {@code lengths_tile} and its gradient. */
final class TileFunctions {
  private static final UnboundFunction LENGTHS_TILE =
      new UnboundFunction(
          "lengths_tile",
          List.of(column("data"), Parameter.of(COUNT, "lengths")),
          """
          Repeats each entry of `data` as often as the matching length says, as Caffe2's
          `LengthsTile` does.

          If `lengths` is a number, the result is a list of that many copies of `data`, which may
          then have any type.
          """,
          List.of(
              new Example("lengths_tile(array('a', 'b', 'c'), array(0, 1, 3))", "[b, c, c, c]"),
              new Example("lengths_tile(array(1, 2), 2)", "[[1, 2], [1, 2]]")),
          TileFunctions::bindTile);

  private static final UnboundFunction LENGTHS_TILE_GRAD =
      new UnboundFunction(
          "lengths_tile_grad",
          List.of(column("grad"), Parameter.of(COUNT, "lengths")),
          """
          The gradient of `lengths_tile`: the sum of each run of `grad`.

          If `lengths` is a number, the result is the sum of the row, which must be that long.
          """,
          List.of(
              new Example("lengths_tile_grad(array(1, 2, 3, 4), array(0, 1, 3))", "[0, 1, 9]"),
              new Example("lengths_tile_grad(array(array(1, 2), array(10, 20)), 2)", "[11, 22]")),
          TileFunctions::bindGradient);

  static final List<UnboundFunction> ALL = List.of(LENGTHS_TILE, LENGTHS_TILE_GRAD);

  private TileFunctions() {}

  private static BoundFunction bindTile(Arguments arguments) {
    if (arguments.isList("lengths")) {
      arguments.integers("lengths", 1);
      return BoundFunction.of(
          arguments.list("data"),
          (inputs, context) -> LengthsTile.tile(inputs.list(0), inputs.list(1), context));
    }
    arguments.count("lengths");
    return BoundFunction.of(
        Types.nest(arguments.type("data"), 1),
        (inputs, context) -> LengthsTile.repeat(inputs.get(0), inputs.get(1), context));
  }

  private static BoundFunction bindGradient(Arguments arguments) {
    DataType sums = Numbers.reduced(arguments.numbers("grad", 1), Reduction.SUM);
    if (arguments.isList("lengths")) {
      arguments.integers("lengths", 1);
      return BoundFunction.of(
          sums,
          (inputs, context) -> LengthsTile.tileGradient(inputs.list(0), inputs.list(1), context));
    }
    arguments.count("lengths");
    return BoundFunction.of(
        Types.descend(sums, 1),
        (inputs, context) -> LengthsTile.repeatGradient(inputs.list(0), inputs.get(1), context));
  }
}
