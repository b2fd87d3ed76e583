package io.sparkragged.internal.function;

import static io.sparkragged.udf.internal.function.Parameter.Kind.COUNT;
import static io.sparkragged.udf.internal.function.Parameter.Kind.REDUCTION_OPTION;
import static io.sparkragged.udf.internal.function.Parameter.column;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.SegmentReduce;
import io.sparkragged.kernels.SegmentReduceGradient;
import io.sparkragged.udf.internal.function.Arguments;
import io.sparkragged.udf.internal.function.BoundFunction;
import io.sparkragged.udf.internal.function.Numbers;
import io.sparkragged.udf.internal.function.Parameter;
import io.sparkragged.udf.internal.function.UnboundFunction;
import io.sparkragged.udf.internal.function.UnboundFunction.Example;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/** Defines the segment reductions within a row, and their gradients. */
final class SegmentFunctions {
  private static final Parameter DATA = column("data");
  private static final Parameter SEGMENT_IDS = column("segment_ids");
  private static final Parameter OP = Parameter.of(REDUCTION_OPTION, "op");
  private static final Parameter NUM_SEGMENTS = Parameter.of(COUNT, "num_segments").optional();

  private static final UnboundFunction SEGMENT_REDUCE =
      new UnboundFunction(
          "segment_reduce",
          List.of(DATA, SEGMENT_IDS, OP, NUM_SEGMENTS),
          """
          Reduces the entries of `data` that share a segment id, to one entry for each segment.

          `op` is a constant in any letter case: `sum`, `mean`, `sqrt_n` (the sum divided by the
          square root of the count), `min`, `max` or `prod`. Ids may come in any order, and a
          negative id drops its entry. `num_segments` defaults to the largest id + 1.

          An empty segment gives 0, and 1 for `prod`. Where a row has no slice to take the shape
          from, each of its segments is NULL.
          """,
          List.of(
              new Example(
                  "segment_reduce(array(1, 2, 4, 8), array(2, 0, 2, -1), 'sum')", "[2, 0, 5]"),
              new Example(
                  "segment_reduce(array(array(1, 6), array(3, 2)), array(0, 0), 'max', 2)",
                  "[[3, 6], [0, 0]]")),
          arguments -> bindByIds(arguments, op(arguments)));

  private static final UnboundFunction LENGTHS_REDUCE =
      new UnboundFunction(
          "lengths_reduce",
          List.of(DATA, column("lengths"), OP),
          """
          Like `segment_reduce`, where the segments are consecutive runs that must cover `data`.
          """,
          List.of(
              new Example("lengths_reduce(array(1, 2, 4), array(2, 0, 1), 'sum')", "[3, 0, 4]")),
          arguments -> {
            Reduction op = op(arguments);
            arguments.integers("lengths", 1);
            return BoundFunction.of(
                Numbers.reduced(arguments.numbers("data", 1), op),
                (inputs, context) ->
                    SegmentReduce.byLengths(inputs.list(0), inputs.list(1), op, context));
          });

  private static final UnboundFunction RAGGED_REDUCE =
      new UnboundFunction(
          "ragged_reduce",
          List.of(column("values"), OP),
          """
          Pools a whole row to one entry, with any `op` of `segment_reduce`.

          An empty row of numbers gives 0, and 1 for `prod`. An empty row of slices gives NULL.
          """,
          List.of(
              new Example("ragged_reduce(array(array(1, 2), array(3, 6)), 'mean')", "[2.0, 4.0]")),
          arguments -> {
            Reduction op = op(arguments);
            return BoundFunction.of(
                Types.descend(Numbers.reduced(arguments.numbers("values", 1), op), 1),
                (inputs, context) -> SegmentReduce.wholeRow(inputs.list(0), op, context));
          });

  private static final UnboundFunction SEGMENT_REDUCE_GRAD =
      new UnboundFunction(
          "segment_reduce_grad",
          List.of(column("grad"), DATA, SEGMENT_IDS, OP),
          """
          The gradient of `segment_reduce`, shaped like `data`.

          `grad` has one entry for each segment. Ties of `min` and `max` share equally, and where
          the extreme is NaN, so is the gradient of all the segment's entries. A dropped entry gets
          0. An entry gets NULL if it is NULL or its segment's gradient is. An integer `grad` gives
          `bigint` for `sum`, and `double` for every other `op`.
          """,
          List.of(
              new Example(
                  "segment_reduce_grad(array(6), array(5, 3, 5, 9), array(0, 0, 0, -1), 'max')",
                  "[3.0, 0.0, 3.0, 0.0]")),
          arguments -> {
            Reduction op = op(arguments);
            arguments.integers("segment_ids", 1);
            return BoundFunction.of(
                gradientType(arguments, "data", 0, op),
                (inputs, context) ->
                    SegmentReduceGradient.byIds(
                        inputs.list(0), inputs.list(1), inputs.list(2), op, context));
          });

  private static final UnboundFunction LENGTHS_REDUCE_GRAD =
      new UnboundFunction(
          "lengths_reduce_grad",
          List.of(column("grad"), DATA, column("lengths"), OP),
          """
          The gradient of `lengths_reduce`, by the rules of `segment_reduce_grad`.
          """,
          List.of(
              new Example(
                  "lengths_reduce_grad(array(6, 1), array(5, 3, 9), array(2, 1), 'mean')",
                  "[3.0, 3.0, 1.0]")),
          arguments -> {
            Reduction op = op(arguments);
            arguments.integers("lengths", 1);
            return BoundFunction.of(
                gradientType(arguments, "data", 0, op),
                (inputs, context) ->
                    SegmentReduceGradient.byLengths(
                        inputs.list(0), inputs.list(1), inputs.list(2), op, context));
          });

  private static final UnboundFunction RAGGED_REDUCE_GRAD =
      new UnboundFunction(
          "ragged_reduce_grad",
          List.of(column("grad"), column("values"), OP),
          """
          The gradient of `ragged_reduce`, by the rules of `segment_reduce_grad`.
          """,
          List.of(new Example("ragged_reduce_grad(1, array(2, 0, 5), 'prod')", "[0.0, 10.0, 0.0]")),
          arguments -> {
            Reduction op = op(arguments);
            return BoundFunction.of(
                gradientType(arguments, "values", 1, op),
                (inputs, context) ->
                    SegmentReduceGradient.wholeRow(inputs.get(0), inputs.list(1), op, context));
          });

  static final List<UnboundFunction> ALL =
      List.of(
          SEGMENT_REDUCE,
          shorthand(Reduction.SUM, "[8, 0, 3]"),
          shorthand(Reduction.MEAN, "[2.0, 0.0, 3.0]"),
          shorthand(Reduction.SQRT_N, "[4.0, 0.0, 3.0]"),
          shorthand(Reduction.MIN, "[1, 0, 3]"),
          shorthand(Reduction.MAX, "[4, 0, 3]"),
          shorthand(Reduction.PROD, "[8, 1, 3]"),
          LENGTHS_REDUCE,
          RAGGED_REDUCE,
          SEGMENT_REDUCE_GRAD,
          LENGTHS_REDUCE_GRAD,
          RAGGED_REDUCE_GRAD);

  private SegmentFunctions() {}

  private static UnboundFunction shorthand(Reduction op, String exampleResult) {
    String name = "segment_" + op.sqlName();
    return new UnboundFunction(
        name,
        List.of(DATA, SEGMENT_IDS, NUM_SEGMENTS),
        "Short for `segment_reduce` with `'" + op.sqlName() + "'`; the ids need not be sorted.\n",
        List.of(new Example(name + "(array(1, 1, 3, 2, 4), array(0, 0, 2, 0, 0))", exampleResult)),
        arguments -> bindByIds(arguments, op));
  }

  private static Reduction op(Arguments arguments) {
    return arguments.choice("op", Reduction.class);
  }

  private static BoundFunction bindByIds(Arguments arguments, Reduction op) {
    DataType type = Numbers.reduced(arguments.numbers("data", 1), op);
    arguments.integers("segment_ids", 1);
    if (!arguments.isGiven("num_segments")) {
      return BoundFunction.of(
          type,
          (inputs, context) -> SegmentReduce.byIds(inputs.list(0), inputs.list(1), op, context));
    }
    arguments.count("num_segments");
    return BoundFunction.of(
        type,
        (inputs, context) ->
            SegmentReduce.byIds(inputs.list(0), inputs.list(1), inputs.get(2), op, context));
  }

  /** {@code pooledAxes} is how many arrays fewer than the data the reduction's result has. */
  private static DataType gradientType(
      Arguments arguments, String data, int pooledAxes, Reduction op) {
    arguments.vectors(data);
    int depth = Types.depth(arguments.list(data));
    if (Types.isUntyped(arguments.type(data))) {
      depth = Math.max(depth, Types.depth(arguments.vectors("grad")) + pooledAxes);
    }
    DataType dataType = arguments.numbers(data, depth);
    DataType gradient = arguments.numbersExactly("grad", depth - pooledAxes);
    return Numbers.with(dataType, Numbers.of(gradient).gradientOf(op));
  }
}
