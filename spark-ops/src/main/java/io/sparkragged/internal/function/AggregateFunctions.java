package io.sparkragged.internal.function;

import static io.sparkragged.udf.internal.function.Parameter.Kind.REDUCTION_OPTION;
import static io.sparkragged.udf.internal.function.Parameter.column;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.internal.aggregate.SegmentAccumulator;
import io.sparkragged.kernels.internal.aggregate.SlicesAccumulator;
import io.sparkragged.kernels.internal.reduce.NumberType;
import io.sparkragged.udf.internal.function.Arguments;
import io.sparkragged.udf.internal.function.BoundFunction;
import io.sparkragged.udf.internal.function.Numbers;
import io.sparkragged.udf.internal.function.Parameter;
import io.sparkragged.udf.internal.function.UnboundFunction;
import io.sparkragged.udf.internal.function.UnboundFunction.Example;
import io.sparkragged.udf.internal.function.WrongCall;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/** Defines the aggregates that add gradients across rows. */
final class AggregateFunctions {
  private static final UnboundFunction SEGMENT_AGG =
      UnboundFunction.aggregate(
          "segment_agg",
          List.of(column("slice"), Parameter.of(REDUCTION_OPTION, "op")),
          """
          Reduces the numbers or equally shaped slices of a group, element by element.

          `op` is `sum`, `mean`, `sqrt_n`, `min`, `max` or `prod`. NULL rows are skipped, and a group
          that has only those gives NULL.
          """,
          List.of(
              new Example(
                  "segment_agg(g, 'sum') FROM VALUES (array(1, 2)), (array(10, 20)) AS t(g)",
                  "[11, 22]")),
          AggregateFunctions::bindSegments);

  private static final UnboundFunction SLICES_AGG =
      UnboundFunction.aggregate(
          "slices_agg",
          List.of(column("s"), Parameter.of(REDUCTION_OPTION, "op")),
          """
          Adds up the IndexedSlices of a group, into one coalesced struct.

          `op` is `sum`, or `mean`, which divides by the number of rows that are not NULL: the average
          of workers' gradients. All rows of a group must have the same `dense_shape`.
          """,
          List.of(
              new Example(
                  "slices_agg(indexed_slices(array(i), array(v), array(9)), 'mean') FROM VALUES (4, 2), (0, 6) AS t(i, v)",
                  "{[0, 4], [3.0, 1.0], [9]}")),
          AggregateFunctions::bindSlices);

  static final List<UnboundFunction> ALL = List.of(SEGMENT_AGG, SLICES_AGG);

  private AggregateFunctions() {}

  private static BoundFunction bindSegments(Arguments arguments) {
    Reduction reduction = arguments.choice("op", Reduction.class);
    DataType result = Numbers.reduced(arguments.numbers("slice", 0), reduction);
    int rank = Types.depth(result);
    NumberType numbers = Numbers.of(result);
    return BoundFunction.aggregate(
        result, () -> new SegmentAccumulator("a group", rank, reduction, numbers));
  }

  private static BoundFunction bindSlices(Arguments arguments) {
    Reduction reduction = arguments.choice("op", Reduction.class);
    if (reduction != Reduction.SUM && reduction != Reduction.MEAN) {
      throw new WrongCall("op is '" + reduction.sqlName() + "' but must be 'sum' or 'mean'");
    }
    DataType values = Numbers.reduced(SlicesTypes.take(arguments, "s"), reduction);
    int rank = Types.depth(values) - 1;
    NumberType numbers = Numbers.of(values);
    return BoundFunction.aggregate(
        SlicesTypes.of(values), () -> new SlicesAccumulator(rank, reduction, numbers));
  }
}
