package io.sparkragged.differential;

import static io.sparkragged.kernels.testing.Types.DOUBLE;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.reference.SegmentCase;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.PlainSlices;
import io.sparkragged.kernels.testing.Reductions;
import io.sparkragged.kernels.testing.Refusal;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Calls of the library's aggregates. Those that add get numbers that no order can round. */
record Aggregates(Generator random, Terms terms, Columns columns) {
  private static final int HEIGHT = 9;

  Aggregate collectSequence(Term term) {
    Term value = term.orderable();
    Term rank =
        columns.add(
            DataTypes.IntegerType,
            row -> random.oneIn(6) ? null : (Object) (long) random.between(-3, 3));
    Comparator<Integer> order =
        Comparator.comparing(
            row -> (Long) rank.get(row), Comparator.nullsFirst(Comparator.<Long>naturalOrder()));
    int most = random.oneOf(0, 2, 64, Integer.MAX_VALUE);
    boolean ignoresNulls = random.oneIn(3);
    return new Aggregate(
        "collect_sequence(%s, struct(%s, id)%s%s)"
            .formatted(
                value.sql(),
                rank.sql(),
                most == Integer.MAX_VALUE ? "" : ", " + most,
                ignoresNulls ? ", ignore_nulls => true" : ""),
        Types.nest(value.type(), 1),
        rows -> {
          List<Object> values =
              rows.stream()
                  .sorted(order)
                  .map(value::get)
                  .filter(each -> each != null || !ignoresNulls)
                  .toList();
          return values.subList(Math.max(0, values.size() - most), values.size());
        });
  }

  Aggregate segmentAgg(boolean mixesShapes) {
    Reduction op = random.oneOf(Reduction.values());
    Field number = random.numberType();
    int rank = random.between(mixesShapes ? 1 : 0, 2);
    List<Integer> shape = random.shape(rank);
    Term slices =
        input(
            SparkTypes.tensor(number, rank),
            () -> slice(mixesShapes ? random.shape(rank) : shape, number));
    SegmentCase segments = new SegmentCase(op, rank, number);
    return adding(
        "segment_agg",
        slices,
        op,
        SparkTypes.tensor(Reductions.resultType(op, number), rank),
        group -> segments.wholeRow(Lists.of(group)));
  }

  Aggregate slicesAgg(boolean mixesShapes) {
    Reduction op = random.oneOf(Reduction.SUM, Reduction.MEAN);
    Field number = random.numberType();
    Field result = Reductions.resultType(op, number);
    List<Integer> shape = random.shape(random.between(0, 2));
    Term slices =
        input(
            SparkTypes.slicesOf(number, shape.size()),
            () ->
                indexedSlices(mixesShapes ? HEIGHT + random.between(0, 1) : HEIGHT, shape, number));
    return adding(
        "slices_agg",
        slices,
        op,
        SparkTypes.slicesOf(result, shape.size()),
        group -> {
          PlainSlices all =
              group.stream()
                  .map(each -> PlainSlices.checked(each, shape.size()))
                  .reduce(PlainSlices::followedBy)
                  .orElseThrow();
          return op == Reduction.SUM
              ? all.coalesced(result).struct()
              : all.coalesced(DOUBLE)
                  .map(sum -> Reductions.round(Reductions.real(sum) / group.size(), result))
                  .struct();
        });
  }

  private static Aggregate adding(
      String name, Term input, Reduction op, DataType type, Function<List<Object>, Object> reduce) {
    return new Aggregate(
        name + "(" + input.sql() + ", " + CallSite.quote(op) + ")",
        type,
        rows -> {
          List<Object> group = rows.stream().map(input::get).filter(Objects::nonNull).toList();
          try {
            return group.isEmpty() ? null : reduce.apply(group);
          } catch (Refusal e) {
            return new Term.Failure(name);
          }
        });
  }

  private Term input(DataType type, Supplier<Object> value) {
    return terms.disguise(columns.add(type, row -> random.oneIn(5) ? null : value.get()));
  }

  private Object indexedSlices(int height, List<Integer> shape, Field number) {
    int count = random.between(0, 4);
    return new PlainSlices(
            random.listOf(count, () -> (long) random.between(0, HEIGHT - 1)),
            random.listOf(count, () -> random.oneIn(8) ? null : slice(shape, number)),
            PlainSlices.longs(Stream.concat(Stream.of(height), shape.stream()).toList()))
        .struct();
  }

  private Object slice(List<Integer> shape, Field number) {
    return random.tensor(
        shape, () -> Reductions.convert(random.oneOf(-1L, -1L, 1L, 1L, 2L), number));
  }
}
