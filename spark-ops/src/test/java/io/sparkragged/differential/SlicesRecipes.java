package io.sparkragged.differential;

import static io.sparkragged.differential.SparkTypes.slicesOf;
import static io.sparkragged.differential.SparkTypes.tensor;
import static io.sparkragged.differential.Subject.SLICES;
import static io.sparkragged.differential.Subject.TENSOR;
import static io.sparkragged.differential.Subject.VECTOR;
import static io.sparkragged.kernels.testing.Types.DOUBLE;
import static io.sparkragged.kernels.testing.Types.LONG;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.reference.PlainConversions;
import io.sparkragged.kernels.reference.PlainGather;
import io.sparkragged.kernels.reference.PlainNorms;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.PlainSlices;
import io.sparkragged.kernels.testing.Reductions;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Calls of the functions that take or give IndexedSlices. */
final class SlicesRecipes {
  private static final int HEIGHT = 6;

  static final List<Recipe> ALL =
      List.of(
          new Recipe("indexed_slices", TENSOR, SlicesRecipes::assemble),
          new Recipe("ragged_gather_grad", TENSOR, SlicesRecipes::gatherGradient),
          new Recipe("slices_from_dense", TENSOR, (call, random) -> fromDense(call)),
          new Recipe("slices_from_sparse", VECTOR, SlicesRecipes::fromSparse),
          new Recipe("slices_coalesce", SLICES, (call, random) -> coalesce(call)),
          new Recipe("slices_to_dense", SLICES, (call, random) -> toDense(call)),
          new Recipe("slices_to_sparse", SLICES, (call, random) -> toSparse(call)),
          new Recipe("slices_norm", SLICES, (call, random) -> norm(call)),
          new Recipe("slices_add", SLICES, (call, random) -> add(call)),
          new Recipe("scatter_add", SLICES, SlicesRecipes::scatter),
          scaling(
              "slices_scale",
              (slices, factor) -> slices.map(value -> Reductions.real(value) * factor)),
          scaling("slices_clip_by_norm", PlainNorms::clipped));

  private SlicesRecipes() {}

  private static void assemble(CallSite call, Generator random) {
    call.integers(1, draft -> random.indices(random.about(draft.size()), HEIGHT - 1))
        .subject()
        .integers(1, draft -> denseShape(random, draft.sliceShape(call.rank())))
        .gives(
            slicesOf(call.number(), call.rank()),
            row -> row.contains(null) ? null : PlainSlices.checked(row, call.rank()).struct());
  }

  private static void gatherGradient(CallSite call, Generator random) {
    call.subject()
        .integers(1, draft -> random.indices(random.about(draft.size()), HEIGHT - 1))
        .integers(1, draft -> denseShape(random, draft.sliceShape(call.rank())))
        .gives(slicesOf(sum(call), call.rank()), row -> PlainGather.gradient(row, call.rank()));
  }

  private static void fromDense(CallSite call) {
    call.subject()
        .gives(
            slicesOf(call.number(), call.rank()),
            row -> PlainConversions.fromDense(row, call.rank(), call.number()));
  }

  private static void fromSparse(CallSite call, Generator random) {
    int rank = random.between(0, 2);
    Supplier<Object> point =
        () ->
            Lists.tabulate(rank + 1, axis -> (long) random.between(0, axis == 0 ? HEIGHT - 1 : 1));
    call.integers(2, draft -> random.listOf(random.about(draft.size()), point))
        .subject()
        .integers(1, draft -> denseShape(random, Collections.nCopies(random.about(rank), 2)))
        .option("rank", rank + 1, 2)
        .gives(slicesOf(sum(call), rank), row -> PlainConversions.fromSparse(row, rank, sum(call)));
  }

  private static void coalesce(CallSite call) {
    unary(call, slicesOf(sum(call), call.rank()), slices -> slices.coalesced(sum(call)).struct());
  }

  private static void toDense(CallSite call) {
    unary(
        call,
        tensor(sum(call), call.rank() + 1),
        slices -> PlainConversions.toDense(slices, sum(call)));
  }

  private static void toSparse(CallSite call) {
    unary(
        call,
        Types.struct(PlainSlices.FIELDS, tensor(LONG, 2), tensor(sum(call), 1), tensor(LONG, 1)),
        slices -> PlainConversions.toSparse(slices, sum(call)));
  }

  private static void norm(CallSite call) {
    unary(call, DataTypes.DoubleType, PlainNorms::normOf);
  }

  private static void add(CallSite call) {
    DataType other = call.values().types().slices(call.rank());
    Field sum = plus(call, other);
    call.subject()
        .argument(other, draft -> call.values().indexedSlices(other, draft.denseShape(call.rank())))
        .gives(
            slicesOf(sum, call.rank()),
            withSlices(
                call,
                (slices, row) ->
                    slices
                        .followedBy(PlainSlices.checked(row.get(1), call.rank()))
                        .coalesced(sum)
                        .struct()));
  }

  private static void scatter(CallSite call, Generator random) {
    DataType number = call.values().types().number();
    Field sum = plus(call, number);
    call.argument(
            Types.nest(number, call.rank() + 1),
            draft -> {
              List<Integer> shape = draft.denseShape(call.rank());
              return call.values()
                  .slices(random.about(shape.get(0)), shape.subList(1, shape.size()), number);
            })
        .subject()
        .gives(
            tensor(sum, call.rank() + 1),
            row -> PlainConversions.scatterAdd(row, call.rank(), sum));
  }

  private static Recipe scaling(String name, BiFunction<PlainSlices, Double, PlainSlices> scale) {
    return new Recipe(
        name,
        SLICES,
        (call, random) -> {
          DataType factor = call.values().types().number();
          Field scaled = Reductions.scaledType(call.number());
          call.subject()
              .argument(factor, draft -> call.values().present(factor))
              .gives(
                  slicesOf(scaled, call.rank()),
                  withSlices(
                      call,
                      (slices, row) ->
                          scale
                              .apply(slices, Reductions.real(row.get(1)))
                              .map(value -> Reductions.convert(value, scaled))
                              .struct()));
        });
  }

  private static void unary(CallSite call, DataType type, Function<PlainSlices, Object> reference) {
    call.subject().gives(type, withSlices(call, (slices, row) -> reference.apply(slices)));
  }

  /** Hands a reference its first argument, checked. */
  private static Function<List<Object>, Object> withSlices(
      CallSite call, BiFunction<PlainSlices, List<Object>, Object> reference) {
    return row ->
        PlainSlices.hasNull(row)
            ? null
            : reference.apply(PlainSlices.checked(row.get(0), call.rank()), row);
  }

  private static Object denseShape(Generator random, List<Integer> sliceShape) {
    return PlainSlices.longs(
        Stream.concat(Stream.of(random.about(HEIGHT)), sliceShape.stream()).toList());
  }

  private static Field sum(CallSite call) {
    return Reductions.resultType(Reduction.SUM, call.number());
  }

  private static Field plus(CallSite call, DataType other) {
    Field otherSum = Reductions.resultType(Reduction.SUM, SparkTypes.numberOf(other));
    return otherSum.equals(sum(call)) ? otherSum : DOUBLE;
  }
}
