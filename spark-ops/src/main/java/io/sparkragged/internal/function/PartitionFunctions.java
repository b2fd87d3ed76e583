package io.sparkragged.internal.function;

import static io.sparkragged.udf.internal.function.Parameter.Kind.COUNT;
import static io.sparkragged.udf.internal.function.Parameter.column;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.FromRowPartitions;
import io.sparkragged.kernels.RowPartitions;
import io.sparkragged.udf.internal.function.Arguments;
import io.sparkragged.udf.internal.function.BoundFunction;
import io.sparkragged.udf.internal.function.Kernel;
import io.sparkragged.udf.internal.function.Parameter;
import io.sparkragged.udf.internal.function.UnboundFunction;
import io.sparkragged.udf.internal.function.UnboundFunction.Example;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;

/** Defines the conversions between nested lists and TensorFlow's row partitions. */
final class PartitionFunctions {
  private static final String NESTED = "[[a, b], [], [c]]";

  private static final UnboundFunction FROM_ROW_LENGTHS =
      new UnboundFunction(
          "from_row_lengths",
          List.of(column("values"), column("lengths")),
          """
          Splits `values` into lists of the given lengths, which must add up to its size.
          """,
          List.of(new Example("from_row_lengths(array('a', 'b', 'c'), array(2, 0, 1))", NESTED)),
          arguments ->
              split(
                  arguments,
                  "lengths",
                  (inputs, context) ->
                      FromRowPartitions.fromLengths(inputs.list(0), inputs.list(1), context)));

  private static final UnboundFunction FROM_ROW_SPLITS =
      new UnboundFunction(
          "from_row_splits",
          List.of(column("values"), column("splits")),
          """
          Splits `values` at positions that start with 0, never descend, and end with its size.
          """,
          List.of(new Example("from_row_splits(array('a', 'b', 'c'), array(0, 2, 2, 3))", NESTED)),
          arguments ->
              split(
                  arguments,
                  "splits",
                  (inputs, context) ->
                      FromRowPartitions.fromSplits(inputs.list(0), inputs.list(1), context)));

  private static final UnboundFunction FROM_VALUE_ROWIDS =
      new UnboundFunction(
          "from_value_rowids",
          List.of(column("values"), column("rowids", "value_rowids"), Parameter.of(COUNT, "nrows")),
          """
          Splits `values` into `nrows` lists by each value's row id.

          The ids must lie in `[0, nrows)` and never descend.
          """,
          List.of(
              new Example("from_value_rowids(array('a', 'b', 'c'), array(0, 0, 2), 3)", NESTED)),
          arguments -> {
            arguments.count("nrows");
            return split(
                arguments,
                "rowids",
                (inputs, context) ->
                    FromRowPartitions.fromValueRowIds(
                        inputs.list(0), inputs.list(1), inputs.get(2), context));
          });

  static final List<UnboundFunction> ALL =
      List.of(
          partition(
              "row_lengths",
              "Gives the length of each inner list.",
              "[2, 0, 1]",
              (inputs, context) -> RowPartitions.lengths(inputs.list(0), context)),
          partition(
              "row_splits",
              "Gives 0, and then where each inner list ends among the flattened values.",
              "[0, 2, 2, 3]",
              (inputs, context) -> RowPartitions.splits(inputs.list(0), context)),
          partition(
              "value_rowids",
              "Gives, for each of the flattened values, the position of its inner list.",
              "[0, 0, 2]",
              (inputs, context) -> RowPartitions.valueRowIds(inputs.list(0), context)),
          FROM_ROW_LENGTHS,
          FROM_ROW_SPLITS,
          FROM_VALUE_ROWIDS);

  private PartitionFunctions() {}

  private static UnboundFunction partition(
      String name, String summary, String exampleResult, Kernel kernel) {
    return new UnboundFunction(
        name,
        List.of(column("nested")),
        summary + "\n\nThe result is an `array<bigint>`. A NULL inner list counts as empty.\n",
        List.of(new Example(name + "(array(array('a', 'b'), array(), array('c')))", exampleResult)),
        arguments -> {
          arguments.list("nested", 2);
          return BoundFunction.of(Types.nest(DataTypes.LongType, 1), kernel);
        });
  }

  private static BoundFunction split(Arguments arguments, String partition, Kernel kernel) {
    arguments.integers(partition, 1);
    return BoundFunction.of(Types.nest(arguments.list("values"), 1), kernel);
  }
}
