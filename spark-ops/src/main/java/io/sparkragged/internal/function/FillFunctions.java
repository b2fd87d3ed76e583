package io.sparkragged.internal.function;

import static io.sparkragged.udf.internal.function.Parameter.Kind.COUNT;
import static io.sparkragged.udf.internal.function.Parameter.Kind.FILL_VALUE;
import static io.sparkragged.udf.internal.function.Parameter.column;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.FillEmptyRows;
import io.sparkragged.kernels.FillEmptyRowsByIndex;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.udf.internal.function.Arguments;
import io.sparkragged.udf.internal.function.BoundFunction;
import io.sparkragged.udf.internal.function.DirectPath;
import io.sparkragged.udf.internal.function.Numbers;
import io.sparkragged.udf.internal.function.Parameter;
import io.sparkragged.udf.internal.function.UnboundFunction;
import io.sparkragged.udf.internal.function.UnboundFunction.Example;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Defines the functions that fill empty rows, and their gradients. */
final class FillFunctions {
  private static final Parameter DEFAULT = Parameter.of(FILL_VALUE, "default", "default_value");

  private static final UnboundFunction FILL_EMPTY_ROWS =
      new UnboundFunction(
          "fill_empty_rows",
          List.of(column("values"), DEFAULT),
          """
          Gives `[default]` for an empty or NULL row, and else the row.

          `default` may be a column, and may be NULL, which then is the element. Where it has the
          type of a deeper level, that level's empty and NULL lists are filled instead, and a NULL
          row stays NULL. An untyped `NULL` or `array()` means the outer level.
          """,
          List.of(
              new Example("fill_empty_rows(cast(array() AS array<int>), 0)", "[0]"),
              new Example("fill_empty_rows(array(array(1, 2), array()), 7)", "[[1, 2], [7]]")),
          FillFunctions::bindFill);

  private static final UnboundFunction FILL_EMPTY_ROWS_GRAD =
      new UnboundFunction(
          "fill_empty_rows_grad",
          List.of(column("grad"), column("values")),
          """
          The gradient of `fill_empty_rows` on the outer level, as `struct<d_values, d_default>`.

          It is `([], grad[0])` where `values` is empty or NULL, and else `(grad, zero)`. The
          gradient of a default that all rows share is the sum of `d_default` over the rows.
          """,
          List.of(
              new Example("fill_empty_rows_grad(array(10), array())", "{[], 10}"),
              new Example("fill_empty_rows_grad(array(20, 30), array('a', 'b'))", "{[20, 30], 0}")),
          arguments -> {
            arguments.list("values");
            return BoundFunction.of(
                gradientType(arguments, "grad", "d_default"),
                (inputs, context) ->
                    FillEmptyRows.gradient(inputs.list(0), inputs.list(1), context));
          });

  private static final UnboundFunction RAGGED_FILL_EMPTY_ROWS =
      new UnboundFunction(
          "ragged_fill_empty_rows",
          List.of(column("value_rowids"), column("values"), Parameter.of(COUNT, "nrows"), DEFAULT),
          """
          Fills the empty rows of a ragged tensor given by its row ids, as
          `tf.raw_ops.RaggedFillEmptyRows` does.

          The result is `struct<output_value_rowids, output_values, empty_row_indicator,
          reverse_index_map>`. Row ids may come in any order; the values of a row keep theirs.
          """,
          List.of(
              new Example(
                  "ragged_fill_empty_rows(array(2, 0), array('a', 'b'), 3, '-')",
                  "{[0, 1, 2], [b, -, a], [false, true, false], [2, 0]}")),
          arguments -> {
            arguments.integers("value_rowids", 1);
            arguments.count("nrows");
            return BoundFunction.of(
                filledType(arguments, "output_value_rowids", 1),
                (inputs, context) ->
                    FillEmptyRowsByIndex.fillRagged(
                        inputs.list(0), inputs.list(1), inputs.get(2), inputs.get(3), context));
          });

  private static final UnboundFunction SPARSE_FILL_EMPTY_ROWS =
      new UnboundFunction(
          "sparse_fill_empty_rows",
          List.of(column("indices"), column("values"), column("dense_shape"), DEFAULT),
          """
          Fills the empty rows of a SparseTensor, as `tf.raw_ops.SparseFillEmptyRows` does.

          The result is `struct<output_indices, output_values, empty_row_indicator,
          reverse_index_map>`. An index outside `dense_shape` is an error on every axis.
          """,
          List.of(
              new Example(
                  "sparse_fill_empty_rows(array(array(1, 2)), array(5), array(2, 3), 0)",
                  "{[[0, 0], [1, 2]], [0, 5], [true, false], [1]}")),
          arguments -> {
            arguments.integers("indices", 2);
            arguments.integers("dense_shape", 1);
            return BoundFunction.of(
                filledType(arguments, "output_indices", 2),
                (inputs, context) ->
                    FillEmptyRowsByIndex.fillSparse(
                        inputs.list(0), inputs.list(1), inputs.list(2), inputs.get(3), context));
          });

  private static final UnboundFunction RAGGED_FILL_EMPTY_ROWS_GRAD =
      new UnboundFunction(
          "ragged_fill_empty_rows_grad",
          List.of(column("reverse_index_map"), column("grad_values")),
          """
          The gradient of `ragged_fill_empty_rows` and `sparse_fill_empty_rows`, as
          `struct<d_values, d_default_value>`.
          """,
          List.of(
              new Example(
                  "ragged_fill_empty_rows_grad(array(2, 0), array(1, 2, 4))", "{[4, 1], 2}")),
          arguments -> {
            arguments.integers("reverse_index_map", 1);
            return BoundFunction.of(
                gradientType(arguments, "grad_values", "d_default_value"),
                (inputs, context) ->
                    FillEmptyRowsByIndex.gradient(inputs.list(0), inputs.list(1), context));
          });

  static final List<UnboundFunction> ALL =
      List.of(
          FILL_EMPTY_ROWS,
          FILL_EMPTY_ROWS_GRAD,
          RAGGED_FILL_EMPTY_ROWS,
          SPARSE_FILL_EMPTY_ROWS,
          RAGGED_FILL_EMPTY_ROWS_GRAD);

  private FillFunctions() {}

  private static BoundFunction bindFill(Arguments arguments) {
    int depth = Types.depth(arguments.list("values"));
    DataType filler = arguments.type("default");
    int level = Types.isUntyped(filler) ? 1 : Math.max(1, depth - Types.depth(filler));
    DataType filled = arguments.fillValue("default", "values", level);
    return BoundFunction.of(
        filled,
        (inputs, context) -> FillEmptyRows.fill(inputs.list(0), inputs.get(1), context),
        level == 1 ? DirectPath.firstUnlessEmpty(filled) : null);
  }

  private static DataType filledType(Arguments arguments, String indices, int indicesDepth) {
    arguments.list("values");
    return Types.struct(
        List.of(indices, "output_values", "empty_row_indicator", "reverse_index_map"),
        Types.nest(DataTypes.LongType, indicesDepth),
        arguments.fillValue("default", "values", 1),
        Types.nest(DataTypes.BooleanType, 1),
        Types.nest(DataTypes.LongType, 1));
  }

  private static DataType gradientType(Arguments arguments, String gradient, String defaultField) {
    DataType sums = Numbers.reduced(arguments.numbers(gradient, 1), Reduction.SUM);
    return Types.struct(List.of("d_values", defaultField), sums, Types.descend(sums, 1));
  }
}
