package io.sparkragged.differential;

import static io.sparkragged.differential.Subject.COMPARABLE_LIST;
import static io.sparkragged.differential.Subject.INTEGER_LIST;
import static io.sparkragged.differential.Subject.LENGTHS;
import static io.sparkragged.differential.Subject.LIST;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.Anchor;
import io.sparkragged.kernels.Distribution;
import io.sparkragged.kernels.reference.PlainDraws;
import io.sparkragged.kernels.reference.PlainExamples;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Calls of the functions that make training examples. */
final class ExampleRecipes {
  private static final DataType LONGS = Types.nest(DataTypes.LongType, 1);

  static final List<Recipe> ALL =
      List.of(
          new Recipe("slice_sequence", LIST, ExampleRecipes::slice),
          new Recipe("chunk_sequence", LIST, ExampleRecipes::chunks),
          new Recipe("next_item_examples", LIST, ExampleRecipes::examples),
          new Recipe("split_by_gap", LIST, ExampleRecipes::sessions),
          new Recipe(
              "lengths_range",
              LENGTHS,
              (call, random) ->
                  call.subject().gives(Types.nest(DataTypes.IntegerType, 1), PlainExamples::range)),
          new Recipe("sample_negatives", INTEGER_LIST, ExampleRecipes::negatives),
          new Recipe("random_mask", LIST, ExampleRecipes::mask),
          new Recipe("random_mask", INTEGER_LIST, ExampleRecipes::mask));

  private ExampleRecipes() {}

  private static void slice(CallSite call, Generator random) {
    call.subject().count(draft -> (long) random.between(-6, 6));
    if (random.oneIn(2)) {
      call.count(draft -> (long) random.between(-6, 6));
    }
    call.gives(call.type(), PlainExamples::slice);
  }

  private static void chunks(CallSite call, Generator random) {
    Anchor anchor = random.oneOf(Anchor.values());
    call.subject()
        .count(draft -> random.index(6))
        .integers(0, draft -> random.index(2))
        .option("anchor", anchor, Anchor.START)
        .gives(Types.nest(call.type(), 1), row -> PlainExamples.chunks(row, anchor));
  }

  private static void examples(CallSite call, Generator random) {
    boolean hasTimes = random.oneIn(2);
    boolean hasLast = random.oneIn(2);
    call.subject().count(draft -> random.index(4)).count(draft -> random.index(2));
    if (hasTimes) {
      call.integers(1, draft -> random.times(random.about(draft.size())));
    }
    if (hasLast) {
      call.count(draft -> random.index(3)).named("last");
    }
    DataType example =
        Types.struct(
            PlainExamples.FIELDS, DataTypes.LongType, call.type(), Types.descend(call.type(), 1));
    call.gives(Types.nest(example, 1), row -> PlainExamples.examples(row, hasTimes, hasLast));
  }

  private static void sessions(CallSite call, Generator random) {
    call.subject()
        .integers(1, draft -> random.times(random.about(draft.size())))
        .count(draft -> random.index(5))
        .gives(Types.nest(call.type(), 1), PlainExamples::sessions);
  }

  private static void negatives(CallSite call, Generator random) {
    Distribution distribution = random.oneOf(Distribution.values());
    call.subject()
        .count(draft -> random.index(5))
        .integers(0, draft -> (long) random.between(-3, 1))
        .integers(0, draft -> random.oneOf(0L, 4L, 9L, 100L, Long.MAX_VALUE))
        .count(draft -> random.index(100))
        .option("distribution", distribution, Distribution.UNIFORM)
        .gives(LONGS, row -> PlainDraws.negatives(row, distribution));
  }

  private static void mask(CallSite call, Generator random) {
    List<String> options = new ArrayList<>();
    Function<Draft, Object> rate = draft -> random.oneIn(15) ? 1.5 : random.oneOf(0.0, 0.15, 0.5);
    call.subject().argument(DataTypes.DoubleType, rate).fill(1).count(draft -> random.index(100));
    if (COMPARABLE_LIST.accepts(call.type()) && random.oneIn(2)) {
      options.add("skip");
      call.argument(
          call.type(),
          draft -> draft.size() == 0 ? Lists.of() : Lists.list(draft.subject()).subList(0, 1));
    }
    if (random.oneIn(2)) {
      options.add("ignore");
      call.fill(1).named("ignore");
    }
    if (random.oneIn(2)) {
      options.add("keep_rate");
      call.argument(DataTypes.DoubleType, rate).named("keep_rate");
    }
    boolean drawsIds = INTEGER_LIST.accepts(call.type()) && !random.oneIn(3);
    if (drawsIds) {
      options.addAll(List.of("random_rate", "low", "high"));
      call.argument(DataTypes.DoubleType, rate).named("random_rate");
      call.integers(0, draft -> random.index(9)).named("low");
      call.integers(0, draft -> random.oneOf(9L, 100L, 300L)).named("high");
    }
    int width = drawsIds ? Types.leaf(call.type()).defaultSize() : 1;
    call.gives(
        Types.struct(PlainDraws.MASK_FIELDS, call.type(), LONGS, call.type()),
        row -> PlainDraws.mask(row, options, width));
  }
}
