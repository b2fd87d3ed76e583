package io.sparkragged.internal.function;

import static io.sparkragged.udf.internal.function.Parameter.Kind.FACTOR;
import static io.sparkragged.udf.internal.function.Parameter.column;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.SlicesCoalesce;
import io.sparkragged.kernels.SlicesDense;
import io.sparkragged.kernels.SlicesFromParts;
import io.sparkragged.kernels.SlicesNorm;
import io.sparkragged.kernels.SlicesScale;
import io.sparkragged.udf.internal.function.Arguments;
import io.sparkragged.udf.internal.function.BoundFunction;
import io.sparkragged.udf.internal.function.Numbers;
import io.sparkragged.udf.internal.function.Parameter;
import io.sparkragged.udf.internal.function.UnboundFunction;
import io.sparkragged.udf.internal.function.UnboundFunction.Example;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Defines the functions that make IndexedSlices within a row and compute with them. */
final class SlicesFunctions {
  private static final Parameter SLICES = column("s");
  private static final String REPEATS = "indexed_slices(array(4, 0, 4), array(1, 4, 2), array(9))";

  private static final UnboundFunction INDEXED_SLICES =
      new UnboundFunction(
          "indexed_slices",
          List.of(column("indices"), column("values"), column("dense_shape")),
          """
          Makes `struct<indices, values, dense_shape>`, which stands for a tensor that is zero but
          for some slices along its first axis.

          Indices may repeat, and repeats add up. An index outside `[0, dense_shape[0])` is an
          error, and so is a slice whose shape is not the rest of `dense_shape`. Only a function
          that takes or gives a dense tensor costs in proportion to `dense_shape[0]`.

          The functions that take such a struct check it again, so it may come from anywhere: its
          fields may have any order and letter case, and integers of any width. They skip a NULL
          among `values` together with its index, and treat a struct with a NULL field as NULL.
          """,
          List.of(
              new Example(
                  "indexed_slices(array(4, 0), array(array(1, 2), array(3, 4)), array(9, 2))",
                  "{[4, 0], [[1, 2], [3, 4]], [9, 2]}")),
          arguments -> {
            arguments.integers("indices", 1);
            return BoundFunction.of(
                SlicesTypes.of(SlicesTypes.takeValues(arguments, "values").asNullable()),
                (inputs, context) ->
                    SlicesFromParts.assemble(
                        inputs.list(0), inputs.list(1), inputs.list(2), context));
          });

  private static final UnboundFunction SLICES_COALESCE =
      new UnboundFunction(
          "slices_coalesce",
          List.of(SLICES),
          """
          Adds up repeats, so that the indices are ascending and unique.
          """,
          List.of(new Example("slices_coalesce(" + REPEATS + ")", "{[0, 4], [4, 3], [9]}")),
          arguments ->
              BoundFunction.of(
                  SlicesTypes.of(Numbers.reduced(SlicesTypes.take(arguments, "s"), Reduction.SUM)),
                  (inputs, context) -> SlicesCoalesce.coalesce(inputs.struct(0), context)));

  private static final UnboundFunction SLICES_ADD =
      new UnboundFunction(
          "slices_add",
          List.of(column("a"), column("b")),
          """
          The sum of two IndexedSlices of one dense shape, coalesced.
          """,
          List.of(
              new Example(
                  "slices_add(slices_from_dense(array(0, 0, 1)), slices_from_dense(array(5, 0, 2)))",
                  "{[0, 2], [5, 3], [3]}")),
          SlicesFunctions::bindAdd);

  private static final UnboundFunction SLICES_SCALE =
      new UnboundFunction(
          "slices_scale",
          List.of(SLICES, Parameter.of(FACTOR, "factor")),
          """
          Multiplies the values by `factor`, and leaves the indices as they are.

          Floats stay floats, whatever the type of `factor`.
          """,
          List.of(
              new Example(
                  "slices_scale(" + REPEATS + ", 0.5)", "{[4, 0, 4], [0.5, 2.0, 1.0], [9]}")),
          arguments -> {
            arguments.numbersExactly("factor", 0);
            return BoundFunction.of(
                scaledType(arguments),
                (inputs, context) -> SlicesScale.scale(inputs.struct(0), inputs.get(1), context));
          });

  private static final UnboundFunction SLICES_NORM =
      new UnboundFunction(
          "slices_norm",
          List.of(SLICES),
          """
          The L2 norm as a double, after repeats are added up.
          """,
          List.of(new Example("slices_norm(" + REPEATS + ")", "5.0")),
          arguments -> {
            SlicesTypes.take(arguments, "s");
            return BoundFunction.of(
                DataTypes.DoubleType,
                (inputs, context) -> SlicesNorm.norm(inputs.struct(0), context));
          });

  private static final UnboundFunction SLICES_CLIP_BY_NORM =
      new UnboundFunction(
          "slices_clip_by_norm",
          List.of(SLICES, Parameter.of(FACTOR, "max_norm")),
          """
          Coalesces, and scales down to an L2 norm of `max_norm` if the norm is greater.

          A `max_norm` that is negative or NaN is an error. A NaN among the values makes them all
          NaN. Floats stay floats, whatever the type of `max_norm`.
          """,
          List.of(
              new Example("slices_clip_by_norm(" + REPEATS + ", 1)", "{[0, 4], [0.8, 0.6], [9]}")),
          arguments -> {
            arguments.magnitude("max_norm");
            return BoundFunction.of(
                scaledType(arguments),
                (inputs, context) -> SlicesNorm.clip(inputs.struct(0), inputs.get(1), context));
          });

  private static final UnboundFunction SCATTER_ADD =
      new UnboundFunction(
          "scatter_add",
          List.of(column("params"), SLICES),
          """
          Adds IndexedSlices to the dense tensor `params`, which must have their dense shape.

          A NULL entry of `params` counts as zeros.
          """,
          List.of(
              new Example(
                  "scatter_add(array(1, 1, 1), indexed_slices(array(2, 2), array(3, 4), array(3)))",
                  "[1, 1, 8]")),
          SlicesFunctions::bindScatter);

  static final List<UnboundFunction> ALL =
      List.of(
          INDEXED_SLICES,
          SLICES_COALESCE,
          SLICES_ADD,
          SLICES_SCALE,
          SLICES_NORM,
          SLICES_CLIP_BY_NORM,
          SCATTER_ADD);

  private SlicesFunctions() {}

  private static DataType scaledType(Arguments arguments) {
    DataType values = SlicesTypes.take(arguments, "s");
    return SlicesTypes.of(Numbers.with(values, Numbers.of(values).scaled()));
  }

  private static BoundFunction bindAdd(Arguments arguments) {
    boolean swaps = SlicesTypes.isUntyped(arguments, "a");
    String second = swaps ? "a" : "b";
    DataType values = SlicesTypes.take(arguments, swaps ? "b" : "a");
    DataType others = SlicesTypes.take(arguments, second, values);
    if (Types.depth(others) != Types.depth(values)) {
      throw arguments.wrongType(second, ofRank(values));
    }
    return BoundFunction.of(
        SlicesTypes.of(sumType(values, others)),
        (inputs, context) -> SlicesCoalesce.add(inputs.struct(0), inputs.struct(1), context));
  }

  private static BoundFunction bindScatter(Arguments arguments) {
    if (Types.isUntyped(arguments.type("params")) && !SlicesTypes.isUntyped(arguments, "s")) {
      DataType values = SlicesTypes.take(arguments, "s");
      if (Types.depth(arguments.type("params")) <= Types.depth(values)) {
        arguments.cast("params", values);
      }
    }
    DataType params = arguments.numbers("params", 1);
    DataType values = SlicesTypes.take(arguments, "s", params.asNullable());
    if (Types.depth(values) != Types.depth(params)) {
      throw arguments.wrongType("s", ofRank(params));
    }
    return BoundFunction.of(
        sumType(params, values),
        (inputs, context) -> SlicesDense.scatterAdd(inputs.list(0), inputs.struct(1), context));
  }

  private static String ofRank(DataType tensor) {
    return "IndexedSlices whose values are nested as deep as " + tensor.simpleString();
  }

  private static DataType sumType(DataType left, DataType right) {
    return Numbers.with(left, Numbers.of(left).plus(Numbers.of(right)));
  }
}
