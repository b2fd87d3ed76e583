package io.sparkragged.differential;

import static io.sparkragged.differential.Subject.ANY;
import static io.sparkragged.differential.Subject.COMPARABLE_LIST;
import static io.sparkragged.differential.Subject.HASHABLE;
import static io.sparkragged.differential.Subject.INTEGER;
import static io.sparkragged.differential.Subject.LIST;
import static io.sparkragged.differential.Subject.NESTED_LIST;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.Keep;
import io.sparkragged.kernels.Side;
import io.sparkragged.kernels.reference.PlainFill;
import io.sparkragged.kernels.reference.PlainFillByIndex;
import io.sparkragged.kernels.reference.PlainGather;
import io.sparkragged.kernels.reference.PlainHash;
import io.sparkragged.kernels.reference.PlainPadding;
import io.sparkragged.kernels.reference.PlainPartitions;
import io.sparkragged.kernels.reference.PlainReverse;
import io.sparkragged.kernels.reference.PlainTile;
import io.sparkragged.kernels.reference.PlainWindows;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.Lists;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Calls of the functions that move, count or hash entries. */
final class MovingRecipes {
  private static final DataType LONGS = Types.nest(DataTypes.LongType, 1);
  private static final DataType BOOLEANS = Types.nest(DataTypes.BooleanType, 1);
  private static final int HEIGHT = 4;

  static final List<Recipe> ALL =
      List.of(
          new Recipe("reverse_sequence", LIST, MovingRecipes::reverse),
          new Recipe("reverse_sequence", NESTED_LIST, MovingRecipes::reverseTensor),
          new Recipe("fill_empty_rows", LIST, MovingRecipes::fill),
          new Recipe("ragged_fill_empty_rows", LIST, MovingRecipes::fillRagged),
          new Recipe("sparse_fill_empty_rows", LIST, MovingRecipes::fillSparse),
          new Recipe("lengths_tile", LIST, MovingRecipes::tile),
          new Recipe("lengths_tile", ANY, MovingRecipes::repeat),
          new Recipe("ragged_gather", LIST, MovingRecipes::gather),
          new Recipe("pad_sequence", LIST, MovingRecipes::pad),
          new Recipe("pad_sequence", NESTED_LIST, MovingRecipes::padAxes),
          new Recipe("truncate_sequence", LIST, MovingRecipes::truncate),
          new Recipe("sequence_mask", INTEGER, MovingRecipes::mask),
          new Recipe("strip_padding", COMPARABLE_LIST, MovingRecipes::strip),
          new Recipe("sliding_windows", LIST, MovingRecipes::windows),
          new Recipe("hash_bucket", HASHABLE, MovingRecipes::hash),
          partition("row_lengths", PlainPartitions::lengthsOf),
          partition("row_splits", PlainPartitions::splitsOf),
          partition("value_rowids", PlainPartitions::rowIdsOf),
          split("from_row_lengths", PlainPartitions::lengthsOf, PlainPartitions::fromLengths),
          split("from_row_splits", PlainPartitions::splitsOf, PlainPartitions::fromSplits),
          new Recipe("from_value_rowids", LIST, MovingRecipes::fromRowIds));

  private MovingRecipes() {}

  private static void reverse(CallSite call, Generator random) {
    int axis = random.between(1, call.rank() + 1);
    call.subject()
        .count(draft -> random.index(draft.sizeAlong(axis - 1)))
        .option("seq_axis", axis, 1)
        .gives(call.type(), row -> PlainReverse.reverse(row, axis));
  }

  private static void reverseTensor(CallSite call, Generator random) {
    int sequence = random.between(0, call.rank());
    int batch = (sequence + random.between(1, call.rank())) % (call.rank() + 1);
    call.subject()
        .integers(
            1,
            draft ->
                random.indices(random.about(draft.sizeAlong(batch)), draft.sizeAlong(sequence)))
        .option("seq_axis", sequence, 1)
        .option("batch_axis", batch, 0)
        .gives(call.type(), row -> PlainReverse.reverseTensor(row, sequence, batch));
  }

  private static void fill(CallSite call, Generator random) {
    int level = random.between(1, call.rank() + 1);
    call.subject()
        .fill(level)
        .gives(call.type(), row -> PlainFill.filled(row.get(0), level, row.get(1)));
  }

  private static void fillRagged(CallSite call, Generator random) {
    call.integers(1, draft -> random.indices(random.about(draft.size()), HEIGHT - 1))
        .subject()
        .count(draft -> (long) random.about(HEIGHT))
        .fill(1)
        .gives(
            Types.struct(PlainFillByIndex.RAGGED_FIELDS, LONGS, call.type(), BOOLEANS, LONGS),
            PlainFillByIndex::ragged);
  }

  private static void fillSparse(CallSite call, Generator random) {
    DataType points = Types.nest(LONGS, 1);
    Supplier<Object> point = () -> Lists.of((long) random.between(0, HEIGHT - 1), 1L);
    call.integers(2, draft -> random.listOf(random.about(draft.size()), point))
        .subject()
        .integers(1, draft -> Lists.of((long) random.about(HEIGHT), (long) random.about(2)))
        .fill(1)
        .gives(
            Types.struct(PlainFillByIndex.SPARSE_FIELDS, points, call.type(), BOOLEANS, LONGS),
            PlainFillByIndex::sparse);
  }

  private static void tile(CallSite call, Generator random) {
    call.subject()
        .integers(1, draft -> random.indices(random.about(draft.size()), 3))
        .gives(call.type(), PlainTile::tile);
  }

  private static void repeat(CallSite call, Generator random) {
    call.subject()
        .count(draft -> random.index(3))
        .gives(Types.nest(call.type(), 1), PlainTile::repeat);
  }

  private static void gather(CallSite call, Generator random) {
    call.subject()
        .integers(1, draft -> random.indices(random.between(0, draft.size() + 1), draft.size() - 1))
        .gives(call.type(), PlainGather::gather);
  }

  private static void pad(CallSite call, Generator random) {
    Side side = random.oneOf(Side.values());
    Keep keep = random.oneOf(Keep.values());
    call.subject()
        .count(draft -> length(random))
        .fill(1)
        .option("side", side, Side.RIGHT)
        .option("keep", keep, Keep.FIRST)
        .gives(call.type(), row -> PlainPadding.pad(row, side, keep));
  }

  private static void padAxes(CallSite call, Generator random) {
    int axes = random.between(2, call.rank() + 1);
    Side side = random.oneOf(Side.values());
    Keep keep = random.oneOf(Keep.values());
    call.subject()
        .integers(1, draft -> random.indices(random.about(axes), 3))
        .fill(axes)
        .option("side", side, Side.RIGHT)
        .option("keep", keep, Keep.FIRST)
        .gives(call.type(), row -> PlainPadding.padAxes(row, axes, side, keep));
  }

  private static void truncate(CallSite call, Generator random) {
    Keep keep = random.oneOf(Keep.values());
    call.subject()
        .count(draft -> length(random))
        .option("keep", keep, Keep.FIRST)
        .gives(call.type(), row -> PlainPadding.truncate(row, keep));
  }

  private static void mask(CallSite call, Generator random) {
    Side side = random.oneOf(Side.values());
    call.subject()
        .count(draft -> length(random))
        .option("side", side, Side.RIGHT)
        .gives(BOOLEANS, row -> PlainPadding.mask(row, side));
  }

  private static void strip(CallSite call, Generator random) {
    Side side = random.oneOf(Side.values());
    call.subject()
        .fill(
            1,
            draft ->
                draft.size() == 0
                    ? null
                    : Lists.list(draft.subject()).get(random.oneOf(0, draft.size() - 1)))
        .option("side", side, Side.RIGHT)
        .gives(call.type(), row -> PlainPadding.strip(row, side));
  }

  private static void windows(CallSite call, Generator random) {
    call.subject()
        .count(draft -> random.index(3))
        .count(draft -> random.index(4))
        .gives(Types.nest(call.type(), 1), PlainWindows::windows);
  }

  private static void hash(CallSite call, Generator random) {
    call.subject().count(draft -> random.oneIn(4) ? (Object) Long.MAX_VALUE : random.index(100));
    if (random.oneIn(2)) {
      call.integers(0, draft -> random.index(2)).named("offset");
    }
    call.gives(Types.withLeaf(call.type(), DataTypes.LongType), PlainHash::buckets);
  }

  private static Recipe partition(String name, Function<List<Integer>, List<Object>> partition) {
    return new Recipe(
        name,
        NESTED_LIST,
        (call, random) ->
            call.subject().gives(LONGS, row -> PlainPartitions.describe(row, partition)));
  }

  private static Recipe split(
      String name,
      Function<List<Integer>, List<Object>> partition,
      Function<List<Object>, Object> reference) {
    return new Recipe(
        name,
        LIST,
        (call, random) ->
            partitioned(call, random, partition).gives(Types.nest(call.type(), 1), reference));
  }

  private static void fromRowIds(CallSite call, Generator random) {
    partitioned(call, random, PlainPartitions::rowIdsOf)
        .count(draft -> (long) random.about(HEIGHT))
        .gives(Types.nest(call.type(), 1), PlainPartitions::fromRowIds);
  }

  private static CallSite partitioned(
      CallSite call, Generator random, Function<List<Integer>, List<Object>> partition) {
    return call.subject()
        .integers(
            1,
            draft ->
                partition.apply(
                    call.values().lengths(random.about(draft.size()), random.between(1, HEIGHT))));
  }

  private static Object length(Generator random) {
    return random.oneIn(12) ? (Object) (long) random.between(62, 66) : random.index(6);
  }
}
