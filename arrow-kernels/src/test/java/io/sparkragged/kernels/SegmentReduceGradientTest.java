package io.sparkragged.kernels;

import static io.sparkragged.kernels.testing.Lists.list;
import static io.sparkragged.kernels.testing.Reductions.flatten;
import static io.sparkragged.kernels.testing.Reductions.real;
import static io.sparkragged.kernels.testing.Types.DOUBLE;
import static io.sparkragged.kernels.testing.Types.INT;
import static io.sparkragged.kernels.testing.Types.LONG;
import static io.sparkragged.kernels.testing.Types.lists;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.sparkragged.kernels.reference.GradientCase;
import io.sparkragged.kernels.reference.Segmentation;
import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.KernelHarness;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Reductions;
import io.sparkragged.kernels.testing.Seeds;
import io.sparkragged.kernels.testing.Specification;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SegmentReduceGradientTest {
  @TestFactory
  Stream<DynamicTest> byIds() {
    return KernelHarness.tests(
        random -> {
          GradientCase of = GradientCase.of(random);
          return new Specification(
              idsCall(of, random.integerType()),
              lists(of.rank() + 1, of.resultNumber()),
              () -> {
                int segments = random.between(0, 5);
                int size = random.size();
                List<Object> row = of.draw(random, segments, random.about(size));
                return Lists.of(row.get(0), row.get(1), Segmentation.ids(random, size, segments));
              },
              of::byIds);
        });
  }

  @TestFactory
  Stream<DynamicTest> byLengths() {
    return KernelHarness.tests(
        random -> {
          GradientCase of = GradientCase.of(random);
          return new Specification(
              lengthsCall(of, random.integerType()),
              lists(of.rank() + 1, of.resultNumber()),
              () -> {
                List<Object> lengths = Segmentation.lengths(random);
                List<Object> row =
                    of.draw(
                        random,
                        random.about(lengths.size()),
                        random.about(Segmentation.total(lengths)));
                return Lists.of(row.get(0), row.get(1), lengths);
              },
              of::byLengths);
        });
  }

  @TestFactory
  Stream<DynamicTest> wholeRow() {
    return KernelHarness.tests(
        random -> {
          GradientCase of = GradientCase.of(random);
          return new Specification(
              wholeRowCall(of),
              lists(of.rank() + 1, of.resultNumber()),
              () -> {
                List<Object> row = of.draw(random, 1, random.size());
                return Lists.of(list(row.get(0)).get(0), row.get(1));
              },
              of::wholeRow);
        });
  }

  /**
   * Moves the data along a random direction. Equal numbers move together for a minimum or maximum,
   * which then has a derivative at a tie too.
   */
  @ParameterizedTest
  @EnumSource(Reduction.class)
  void agreesWithFiniteDifferencesOfTheReduction(Reduction op) {
    Seeds.forEach(
        "differences of " + op,
        random -> {
          List<Integer> shape = random.shape(random.between(0, 2));
          GradientCase of = new GradientCase(op, shape.size(), DOUBLE, DOUBLE);
          Field type = lists(of.rank() + 1, DOUBLE);
          Supplier<Object> slice = () -> random.tensor(shape, () -> (double) random.between(-2, 2));
          List<Object> lengths = random.listOf(3, () -> (long) random.between(1, 3));
          int size = Segmentation.total(lengths);
          List<Object> data =
              Lists.tabulate(size, i -> i > 0 && random.oneIn(5) ? null : slice.get());
          List<Object> ids = random.listOf(size, () -> (long) random.between(-1, 2));
          List<Object> gradient = random.listOf(3, slice);
          boolean selects = op == Reduction.MIN || op == Reduction.MAX;
          Object direction =
              Reductions.eachNumber(
                  data, x -> selects ? Math.cos(real(x) + 1) : (double) random.between(-3, 3));
          Difference along = new Difference(data, direction);

          Call byIds =
              Call.of(
                  (in, context) ->
                      SegmentReduce.byIds(in.list(0), in.list(1), in.get(2), op, context),
                  type,
                  lists(1, INT),
                  INT);
          along.check(
              x -> byIds.on(x, ids, 3L), gradient, idsCall(of, INT).on(gradient, data, ids));
          Call byLengths =
              Call.of(
                  (in, context) -> SegmentReduce.byLengths(in.list(0), in.list(1), op, context),
                  type,
                  lists(1, INT));
          along.check(
              x -> byLengths.on(x, lengths),
              gradient,
              lengthsCall(of, INT).on(gradient, data, lengths));
          Call wholeRow =
              Call.of((in, context) -> SegmentReduce.wholeRow(in.list(0), op, context), type);
          along.check(
              x -> wholeRow.on(x), gradient.get(0), wholeRowCall(of).on(gradient.get(0), data));
        });
  }

  @Test
  void tiesAreExactForLargeIntegersAndIgnoreTheSignOfZero() {
    assertThat(
            wholeRowCall(new GradientCase(Reduction.MAX, 0, DOUBLE, LONG))
                .on(6.0, Lists.of(Long.MAX_VALUE, Long.MAX_VALUE - 1)))
        .isEqualTo(List.of(6.0, 0.0));
    assertThat(
            wholeRowCall(new GradientCase(Reduction.MAX, 0, DOUBLE, LONG))
                .on(6.0, Lists.of(Long.MIN_VALUE, Long.MIN_VALUE)))
        .isEqualTo(List.of(3.0, 3.0));
    assertThat(
            wholeRowCall(new GradientCase(Reduction.MIN, 0, DOUBLE, DOUBLE))
                .on(6.0, Lists.of(0.0, 1.0, -0.0)))
        .isEqualTo(List.of(3.0, 0.0, 3.0));
  }

  @ParameterizedTest
  @EnumSource(names = {"MIN", "MAX"})
  void nanReachesItsOwnSegmentOnly(Reduction op) {
    assertThat(
            lengthsCall(new GradientCase(op, 0, DOUBLE, DOUBLE), INT)
                .on(Lists.of(1.0, 2.0), Lists.of(1.0, Double.NaN, 3.0), Lists.of(2L, 1L)))
        .isEqualTo(List.of(Double.NaN, Double.NaN, 2.0));
  }

  private record Difference(Object data, Object direction) {
    private static final double STEP = 1e-6;

    void check(UnaryOperator<Object> forward, Object incoming, Object outgoing) {
      double ahead = dot(forward.apply(moved(STEP)), incoming);
      double behind = dot(forward.apply(moved(-STEP)), incoming);
      assertThat(dot(direction, outgoing)).isCloseTo((ahead - behind) / (2 * STEP), within(1e-5));
    }

    private Object moved(double step) {
      Iterator<Object> moves = flatten(direction).stream().filter(Objects::nonNull).iterator();
      return Reductions.eachNumber(data, x -> real(x) + step * real(moves.next()));
    }

    private static double dot(Object left, Object right) {
      List<Object> lefts = flatten(left);
      List<Object> rights = flatten(right);
      assertThat(Lists.map(rights, Objects::isNull)).isEqualTo(Lists.map(lefts, Objects::isNull));
      return IntStream.range(0, lefts.size())
          .filter(i -> lefts.get(i) != null)
          .mapToDouble(i -> real(lefts.get(i)) * real(rights.get(i)))
          .sum();
    }
  }

  private static Call idsCall(GradientCase of, Field integer) {
    return Call.of(
        (in, context) ->
            SegmentReduceGradient.byIds(in.list(0), in.list(1), in.list(2), of.op(), context),
        lists(of.rank() + 1, of.gradient()),
        lists(of.rank() + 1, of.number()),
        lists(1, integer));
  }

  private static Call lengthsCall(GradientCase of, Field integer) {
    return Call.of(
        (in, context) ->
            SegmentReduceGradient.byLengths(in.list(0), in.list(1), in.list(2), of.op(), context),
        lists(of.rank() + 1, of.gradient()),
        lists(of.rank() + 1, of.number()),
        lists(1, integer));
  }

  private static Call wholeRowCall(GradientCase of) {
    return Call.of(
        (in, context) -> SegmentReduceGradient.wholeRow(in.get(0), in.list(1), of.op(), context),
        lists(of.rank(), of.gradient()),
        lists(of.rank() + 1, of.number()));
  }
}
