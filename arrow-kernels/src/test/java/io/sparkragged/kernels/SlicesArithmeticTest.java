package io.sparkragged.kernels;

import static io.sparkragged.kernels.testing.PlainSlices.FIELDS;
import static io.sparkragged.kernels.testing.PlainSlices.checked;
import static io.sparkragged.kernels.testing.Reductions.real;
import static io.sparkragged.kernels.testing.Types.DOUBLE;
import static io.sparkragged.kernels.testing.Types.LONG;
import static io.sparkragged.kernels.testing.Types.lists;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.sparkragged.kernels.reference.PlainNorms;
import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.KernelHarness;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.PlainSlices;
import io.sparkragged.kernels.testing.Specification;
import io.sparkragged.kernels.testing.Types;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlicesArithmeticTest {
  private static final Field VECTOR = PlainSlices.type(0, DOUBLE, LONG);

  @TestFactory
  Stream<DynamicTest> assemble() {
    return KernelHarness.tests(
        random -> {
          SlicesCase of = SlicesCase.of(random);
          return new Specification(
              Call.of(
                  (in, context) ->
                      SlicesFromParts.assemble(in.list(0), in.list(1), in.list(2), context),
                  lists(1, of.integer()),
                  of.tensorOf(of.number()),
                  lists(1, random.integerType())),
              of.resultOf(of.number()),
              () -> PlainSlices.drawParts(random, of.drawShape(), of.number()),
              row -> row.contains(null) ? null : checked(row, of.rank()).struct());
        });
  }

  @TestFactory
  Stream<DynamicTest> coalesce() {
    return KernelHarness.tests(
        random -> {
          SlicesCase of = SlicesCase.of(random);
          return of.unary(
              SlicesCoalesce::coalesce,
              of.resultOf(of.sum()),
              slices -> slices.coalesced(of.sum()).struct());
        });
  }

  @TestFactory
  Stream<DynamicTest> add() {
    return KernelHarness.tests(
        random -> {
          SlicesCase left = SlicesCase.of(random);
          SlicesCase right = left.withOtherTypes();
          return new Specification(
              Call.of(
                  (in, context) -> SlicesCoalesce.add(in.struct(0), in.struct(1), context),
                  left.type(),
                  right.type()),
              left.resultOf(left.plus(right)),
              () -> {
                List<Integer> shape = left.drawShape();
                return Lists.of(
                    left.draw(shape), right.draw(random.oneIn(10) ? right.drawShape() : shape));
              },
              row ->
                  PlainSlices.hasNull(row)
                      ? null
                      : checked(row.get(0), left.rank())
                          .followedBy(checked(row.get(1), left.rank()))
                          .coalesced(left.plus(right))
                          .struct());
        });
  }

  @TestFactory
  Stream<DynamicTest> scale() {
    return KernelHarness.tests(
        random ->
            SlicesCase.of(random)
                .scaling(
                    (in, context) -> SlicesScale.scale(in.struct(0), in.get(1), context),
                    (slices, factor) -> slices.map(value -> real(value) * factor)));
  }

  @TestFactory
  Stream<DynamicTest> norm() {
    return KernelHarness.tests(
        random -> SlicesCase.of(random).unary(SlicesNorm::norm, DOUBLE, PlainNorms::normOf));
  }

  @TestFactory
  Stream<DynamicTest> clip() {
    return KernelHarness.tests(
        random ->
            SlicesCase.of(random)
                .scaling(
                    (in, context) -> SlicesNorm.clip(in.struct(0), in.get(1), context),
                    PlainNorms::clipped));
  }

  @ParameterizedTest
  @ValueSource(doubles = {Double.MIN_VALUE, 1e-300, 1e-160, 1e160, 1e300, 4e307})
  void squaresNeitherOverflowNorVanish(double unit) {
    Object slices =
        Lists.struct(FIELDS, List.of(0L, 1L), List.of(3 * unit, -4 * unit), List.of(2L));
    double norm =
        (Double)
            Call.of((in, context) -> SlicesNorm.norm(in.struct(0), context), VECTOR).on(slices);
    if (Double.isFinite(5 * unit)) {
      assertThat(norm).isCloseTo(5 * unit, withinPercentage(1e-12));
    } else {
      assertThat(norm).isInfinite();
    }
    double limit = Math.min(1, 2 * unit);
    Call clip =
        Call.of((in, context) -> SlicesNorm.clip(in.struct(0), in.get(1), context), VECTOR, DOUBLE);
    List<Object> clipped = Lists.list(Lists.field(clip.on(slices, limit), "values"));
    assertThat(real(clipped.get(0))).isCloseTo(0.6 * limit, withinPercentage(1e-12));
    assertThat(real(clipped.get(1))).isCloseTo(-0.8 * limit, withinPercentage(1e-12));
  }

  @Test
  void coalescesIndicesOfEveryMagnitude() {
    Call coalesce =
        Call.of((in, context) -> SlicesCoalesce.coalesce(in.struct(0), context), VECTOR);
    for (int bits = 2; bits < Long.SIZE; bits++) {
      long last = (1L << bits) - 2;
      List<Long> shape = List.of(last + 1);
      assertThat(
              coalesce.on(
                  Lists.struct(
                      FIELDS, List.of(last, 1L, last, 0L), List.of(1.0, 2.0, 4.0, 8.0), shape)))
          .isEqualTo(Lists.struct(FIELDS, List.of(0L, 1L, last), List.of(8.0, 2.0, 5.0), shape));
    }
  }

  @Test
  void refusesOtherStructs() {
    Field integers = lists(1, LONG);
    for (Field type :
        List.of(
            Types.struct(List.of("i", "values", "dense_shape"), integers, integers, integers),
            Types.struct(FIELDS, integers, LONG, integers),
            Types.struct(FIELDS, integers, lists(1, Types.STRING), integers),
            Types.struct(FIELDS, lists(2, LONG), integers, integers))) {
      Call norm = Call.of((in, context) -> SlicesNorm.norm(in.struct(0), context), type);
      assertThatThrownBy(() -> norm.on((Object) null)).isInstanceOf(IllegalArgumentException.class);
    }
  }
}
