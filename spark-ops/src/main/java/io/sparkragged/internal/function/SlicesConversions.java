package io.sparkragged.internal.function;

import static io.sparkragged.udf.internal.function.Parameter.Kind.INTEGER_OPTION;
import static io.sparkragged.udf.internal.function.Parameter.column;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.SlicesDense;
import io.sparkragged.kernels.SlicesFromSparse;
import io.sparkragged.kernels.SlicesToSparse;
import io.sparkragged.kernels.internal.slices.IndexedSlicesColumn;
import io.sparkragged.udf.internal.function.Arguments;
import io.sparkragged.udf.internal.function.BoundFunction;
import io.sparkragged.udf.internal.function.Numbers;
import io.sparkragged.udf.internal.function.Parameter;
import io.sparkragged.udf.internal.function.UnboundFunction;
import io.sparkragged.udf.internal.function.UnboundFunction.Example;
import io.sparkragged.udf.internal.function.WrongCall;
import java.util.List;
import java.util.OptionalInt;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Defines the conversions between IndexedSlices and dense or sparse tensors. */
final class SlicesConversions {
  private static final int MATRIX_RANK = 2;

  private static final UnboundFunction SLICES_TO_DENSE =
      new UnboundFunction(
          "slices_to_dense",
          List.of(column("s")),
          """
          The dense tensor that IndexedSlices stand for.
          """,
          List.of(
              new Example(
                  "slices_to_dense(indexed_slices(array(2, 0, 2), array(1, 2, 10), array(4)))",
                  "[2, 0, 11, 0]")),
          arguments ->
              BoundFunction.of(
                  Numbers.reduced(SlicesTypes.take(arguments, "s"), Reduction.SUM),
                  (inputs, context) -> SlicesDense.toDense(inputs.struct(0), context)));

  private static final UnboundFunction SLICES_FROM_DENSE =
      new UnboundFunction(
          "slices_from_dense",
          List.of(column("tensor")),
          """
          The slices of a dense tensor that are not all zero, as IndexedSlices.

          NULL slices are left out. A tensor that has only those gives NULL, as its shape is
          unknown. The axes inside an empty one have size 0.
          """,
          List.of(
              new Example(
                  "slices_from_dense(array(array(0, 0), array(0, 2), array(0, 0)))",
                  "{[1], [[0, 2]], [3, 2]}")),
          arguments ->
              BoundFunction.of(
                  SlicesTypes.of(arguments.numbers("tensor", 1).asNullable()),
                  (inputs, context) -> SlicesDense.fromDense(inputs.list(0), context)));

  private static final UnboundFunction SLICES_TO_SPARSE =
      new UnboundFunction(
          "slices_to_sparse",
          List.of(column("s")),
          """
          The three parts of a SparseTensor, as `struct<indices, values, dense_shape>`.

          Repeats are added up, zeros are left out, and the order is row-major.
          """,
          List.of(
              new Example(
                  "slices_to_sparse(indexed_slices(array(7), array(array(3, 0, 1)), array(9, 3)))",
                  "{[[7, 0], [7, 2]], [3, 1], [9, 3]}")),
          arguments ->
              BoundFunction.of(
                  Types.struct(
                      IndexedSlicesColumn.FIELDS,
                      Types.nest(DataTypes.LongType, 2),
                      sums(SlicesTypes.take(arguments, "s"), 1),
                      Types.nest(DataTypes.LongType, 1)),
                  (inputs, context) -> SlicesToSparse.convert(inputs.struct(0), context)));

  private static final UnboundFunction SLICES_FROM_SPARSE =
      new UnboundFunction(
          "slices_from_sparse",
          List.of(
              column("indices"),
              column("values"),
              column("dense_shape"),
              Parameter.of(INTEGER_OPTION, "rank").optional()),
          """
          Coalesced IndexedSlices from the three parts of a SparseTensor.

          Points may come in any order, and repeats add up.

          The result's type depends on the tensor's rank, so Spark must know it before it reads a
          row. Where `dense_shape` is a constant or is written as `array(...)`, the rank is its
          size. Otherwise it is the constant `rank`, by default 2, and a row of another rank is an
          error.
          """,
          List.of(
              new Example(
                  "slices_from_sparse(array(array(7, 1), array(2, 0)), array(1, 2), array(9, 2))",
                  "{[2, 7], [[2, 0], [0, 1]], [9, 2]}")),
          SlicesConversions::bindFromSparse);

  static final List<UnboundFunction> ALL =
      List.of(SLICES_TO_DENSE, SLICES_FROM_DENSE, SLICES_TO_SPARSE, SLICES_FROM_SPARSE);

  private SlicesConversions() {}

  private static BoundFunction bindFromSparse(Arguments arguments) {
    arguments.integers("indices", 2);
    arguments.integers("dense_shape", 1);
    DataType values = arguments.numbersExactly("values", 1);
    OptionalInt size = arguments.knownSize("dense_shape");
    int rank =
        SlicesTypes.checkRank(
            arguments.isGiven("rank") ? arguments.integerOption("rank") : size.orElse(MATRIX_RANK));
    if (size.orElse(rank) != rank) {
      throw new WrongCall("dense_shape has " + size.getAsInt() + " dimensions but rank is " + rank);
    }
    return BoundFunction.of(
        SlicesTypes.of(sums(values, rank)),
        (inputs, context) ->
            SlicesFromSparse.convert(
                inputs.list(0), inputs.list(1), inputs.list(2), rank, context));
  }

  private static DataType sums(DataType values, int depth) {
    return Types.nest(Numbers.reduced(Types.leaf(values), Reduction.SUM), depth);
  }
}
