package io.sparkragged.differential;

import static io.sparkragged.differential.SparkTypes.tensor;
import static io.sparkragged.differential.Subject.TENSOR;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.reference.GradientCase;
import io.sparkragged.kernels.reference.PlainFill;
import io.sparkragged.kernels.reference.PlainFillByIndex;
import io.sparkragged.kernels.reference.PlainTile;
import io.sparkragged.kernels.reference.SegmentCase;
import io.sparkragged.kernels.reference.Segmentation;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.PlainSlices;
import io.sparkragged.kernels.testing.Reductions;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Calls of the segment reductions, and of the gradients that give dense tensors. */
final class AddingRecipes {
  private static final int SEGMENTS = 4;

  static final List<Recipe> ALL =
      Stream.concat(
              Arrays.stream(Reduction.values()).map(AddingRecipes::shorthand),
              Stream.of(
                  new Recipe("segment_reduce", TENSOR, AddingRecipes::byIds),
                  new Recipe("lengths_reduce", TENSOR, AddingRecipes::byLengths),
                  new Recipe("ragged_reduce", TENSOR, AddingRecipes::wholeRow),
                  new Recipe("segment_reduce_grad", TENSOR, AddingRecipes::byIdsGradient),
                  new Recipe("lengths_reduce_grad", TENSOR, AddingRecipes::byLengthsGradient),
                  new Recipe("ragged_reduce_grad", TENSOR, AddingRecipes::wholeRowGradient),
                  new Recipe("lengths_tile_grad", TENSOR, AddingRecipes::tileGradient),
                  new Recipe("lengths_tile_grad", TENSOR, AddingRecipes::repeatGradient),
                  new Recipe("fill_empty_rows_grad", TENSOR, AddingRecipes::fillGradient),
                  new Recipe(
                      "ragged_fill_empty_rows_grad", TENSOR, AddingRecipes::fillByIndexGradient)))
          .toList();

  private AddingRecipes() {}

  private static Recipe shorthand(Reduction op) {
    return new Recipe(
        "segment_" + op.name().toLowerCase(Locale.ROOT),
        TENSOR,
        (call, random) -> maybeCounted(withIds(call.subject(), random), random, op));
  }

  private static void byIds(CallSite call, Generator random) {
    Reduction op = random.oneOf(Reduction.values());
    maybeCounted(withIds(call.subject(), random).constant(op), random, op);
  }

  private static void maybeCounted(CallSite call, Generator random, Reduction op) {
    SegmentCase segments = new SegmentCase(op, call.rank(), call.number());
    DataType type = Types.nest(reduced(call, op), 1);
    if (random.oneIn(2)) {
      call.gives(type, segments::byIds);
    } else {
      call.count(draft -> (long) random.about(SEGMENTS)).gives(type, segments::byCountedIds);
    }
  }

  private static void byLengths(CallSite call, Generator random) {
    Reduction op = random.oneOf(Reduction.values());
    SegmentCase segments = new SegmentCase(op, call.rank(), call.number());
    withLengths(call.subject(), random, draft -> random.between(0, SEGMENTS))
        .constant(op)
        .gives(Types.nest(reduced(call, op), 1), segments::byLengths);
  }

  private static void wholeRow(CallSite call, Generator random) {
    Reduction op = random.oneOf(Reduction.values());
    SegmentCase segments = new SegmentCase(op, call.rank(), call.number());
    call.subject().constant(op).gives(reduced(call, op), segments::wholeRow);
  }

  private static void byIdsGradient(CallSite call, Generator random) {
    GradientCase gradient = addGradient(call, random, true);
    withIds(call.subject(), random)
        .constant(gradient.op())
        .gives(tensor(gradient.resultNumber(), call.rank() + 1), gradient::byIds);
  }

  private static void byLengthsGradient(CallSite call, Generator random) {
    GradientCase gradient = addGradient(call, random, true);
    withLengths(call.subject(), random, draft -> random.about(draft.sizeOfFirstArgument()))
        .constant(gradient.op())
        .gives(tensor(gradient.resultNumber(), call.rank() + 1), gradient::byLengths);
  }

  private static void wholeRowGradient(CallSite call, Generator random) {
    GradientCase gradient = addGradient(call, random, false);
    call.subject()
        .constant(gradient.op())
        .gives(tensor(gradient.resultNumber(), call.rank() + 1), gradient::wholeRow);
  }

  private static GradientCase addGradient(CallSite call, Generator random, boolean hasSegments) {
    DataType number = call.values().types().number();
    call.argument(
        Types.nest(number, call.rank() + (hasSegments ? 1 : 0)),
        draft -> {
          List<Object> slices =
              call.values().slices(random.about(SEGMENTS), draft.sliceShape(call.rank()), number);
          return hasSegments ? slices : slices.get(0);
        });
    return new GradientCase(
        random.oneOf(Reduction.values()), call.rank(), SparkTypes.numberOf(number), call.number());
  }

  private static void tileGradient(CallSite call, Generator random) {
    withLengths(call.subject(), random, draft -> random.between(0, SEGMENTS))
        .gives(
            Types.nest(reduced(call, Reduction.SUM), 1),
            row -> PlainTile.tileGradient(row, call.rank(), call.number()));
  }

  private static void repeatGradient(CallSite call, Generator random) {
    call.subject()
        .count(draft -> (long) random.about(draft.size()))
        .gives(
            reduced(call, Reduction.SUM),
            row -> PlainTile.repeatGradient(row, call.rank(), call.number()));
  }

  private static void fillGradient(CallSite call, Generator random) {
    ArrayType filled = DataTypes.createArrayType(call.values().types().any(1));
    call.subject()
        .argument(filled, draft -> call.values().list(filled, random.oneIn(3) ? 0 : draft.size()))
        .gives(
            fillGradientType(call, PlainFill.GRADIENT_FIELDS),
            row -> PlainFill.gradient(row, call.rank(), call.number()));
  }

  private static void fillByIndexGradient(CallSite call, Generator random) {
    call.integers(1, draft -> random.indices(random.between(0, draft.size()), draft.size() - 1))
        .subject()
        .gives(
            fillGradientType(call, PlainFillByIndex.GRADIENT_FIELDS),
            row -> PlainFillByIndex.gradient(row, call.rank(), call.number()));
  }

  private static DataType fillGradientType(CallSite call, List<String> fields) {
    DataType sum = reduced(call, Reduction.SUM);
    return Types.struct(fields, Types.nest(sum, 1), sum);
  }

  private static CallSite withIds(CallSite call, Generator random) {
    return call.integers(
        1, draft -> Segmentation.ids(random, random.about(draft.size()), SEGMENTS));
  }

  private static CallSite withLengths(CallSite call, Generator random, ToIntFunction<Draft> count) {
    return call.integers(
        1,
        draft ->
            PlainSlices.longs(
                call.values().lengths(random.about(draft.size()), count.applyAsInt(draft))));
  }

  /** Returns the type of one segment's result. */
  private static DataType reduced(CallSite call, Reduction op) {
    return tensor(Reductions.resultType(op, call.number()), call.rank());
  }
}
