package io.sparkragged.kernels;

import static io.sparkragged.kernels.testing.Adjoint.dot;
import static io.sparkragged.kernels.testing.Types.DOUBLE;
import static io.sparkragged.kernels.testing.Types.FLOAT;
import static io.sparkragged.kernels.testing.Types.INT;
import static io.sparkragged.kernels.testing.Types.LONG;
import static io.sparkragged.kernels.testing.Types.lists;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.kernels.reference.PlainTile;
import io.sparkragged.kernels.testing.Adjoint;
import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.KernelHarness;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Seeds;
import io.sparkragged.kernels.testing.Specification;
import io.sparkragged.kernels.testing.Sums;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class LengthsTileTest {
  @TestFactory
  Stream<DynamicTest> tile() {
    return KernelHarness.tests(
        random -> {
          Field element = random.anyType();
          return new Specification(
              tileCall(element, random.integerType()),
              lists(1, element),
              () -> {
                int size = random.size();
                return Lists.of(random.values(size, element), lengths(random, random.about(size)));
              },
              PlainTile::tile);
        });
  }

  @TestFactory
  Stream<DynamicTest> repeat() {
    return KernelHarness.tests(
        random -> {
          Field type = random.anyType();
          return new Specification(
              repeatCall(type, random.integerType()),
              lists(1, type),
              () -> Lists.of(random.present(type), random.index(random.size())),
              PlainTile::repeat);
        });
  }

  @TestFactory
  Stream<DynamicTest> tileGradient() {
    return KernelHarness.tests(
        random -> {
          int rank = random.between(0, 2);
          Field number = random.numberType();
          return new Specification(
              tileGradientCall(lists(rank, number), random.integerType()),
              lists(1, Sums.resultType(rank, number)),
              () -> {
                List<Object> lengths = lengths(random, random.size());
                int total =
                    lengths.stream()
                        .mapToInt(length -> length == null ? 0 : ((Long) length).intValue())
                        .sum();
                return Lists.of(
                    random.slices(random.about(Math.max(0, total)), rank, number), lengths);
              },
              row -> PlainTile.tileGradient(row, rank, number));
        });
  }

  @TestFactory
  Stream<DynamicTest> repeatGradient() {
    return KernelHarness.tests(
        random -> {
          int rank = random.between(0, 3);
          Field number = random.numberType();
          return new Specification(
              repeatGradientCall(lists(rank, number), random.integerType()),
              Sums.resultType(rank, number),
              () -> {
                int size = random.size();
                return Lists.of(random.slices(random.about(size), rank, number), (long) size);
              },
              row -> PlainTile.repeatGradient(row, rank, number));
        });
  }

  @Test
  void tileGradientIsTheAdjointOfTile() {
    Seeds.forEach(
        "adjoint",
        random -> {
          List<Integer> shape = random.shape(random.between(0, 2));
          Field slice = lists(shape.size(), DOUBLE);
          List<Object> data = Adjoint.slices(random, random.size(), shape);
          Object lengths = random.listOf(data.size(), () -> (long) random.between(0, 4));
          Object output = tileCall(slice, INT).on(data, lengths);
          Object gradient = Adjoint.like(random, output);
          assertThat(dot(data, tileGradientCall(slice, INT).on(gradient, lengths)))
              .isEqualTo(dot(output, gradient));
        });
  }

  @Test
  void repeatGradientIsTheAdjointOfRepeat() {
    Seeds.forEach(
        "adjoint",
        random -> {
          List<Integer> shape = random.shape(random.between(0, 2));
          Field slice = lists(shape.size(), DOUBLE);
          Object data = Adjoint.slice(random, shape);
          long count = random.size();
          Object output = repeatCall(slice, INT).on(data, count);
          Object gradient = Adjoint.like(random, output);
          assertThat(dot(data, repeatGradientCall(slice, INT).on(gradient, count)))
              .isEqualTo(dot(output, gradient));
        });
  }

  @Test
  void floatsAddUpInDoublePrecision() {
    assertThat(repeatGradientCall(FLOAT, INT).on(Lists.of(1e8f, 1f, -1e8f), 3L)).isEqualTo(1f);
  }

  @Test
  void refusesLengthsWhoseSumWrapsAround() {
    Object lengths = Lists.of(Long.MAX_VALUE, Long.MAX_VALUE, 3L);
    assertThatThrownBy(() -> tileCall(INT, LONG).on(Lists.of(1L, 2L, 3L), lengths))
        .isInstanceOf(RaggedException.class)
        .hasMessageContaining("maxRowElements");
    assertThatThrownBy(() -> tileGradientCall(INT, LONG).on(Lists.of(1L), lengths))
        .isInstanceOf(RaggedException.class)
        .hasMessageContaining("grad has 1 entries");
  }

  private static List<Object> lengths(Generator random, int count) {
    return random.indices(count, count < 6 && random.oneIn(5) ? 70 : 5);
  }

  private static Call tileCall(Field element, Field length) {
    return Call.of(
        (in, context) -> LengthsTile.tile(in.list(0), in.list(1), context),
        lists(1, element),
        lists(1, length));
  }

  private static Call repeatCall(Field type, Field count) {
    return Call.of((in, context) -> LengthsTile.repeat(in.get(0), in.get(1), context), type, count);
  }

  private static Call tileGradientCall(Field slice, Field length) {
    return Call.of(
        (in, context) -> LengthsTile.tileGradient(in.list(0), in.list(1), context),
        lists(1, slice),
        lists(1, length));
  }

  private static Call repeatGradientCall(Field slice, Field count) {
    return Call.of(
        (in, context) -> LengthsTile.repeatGradient(in.list(0), in.get(1), context),
        lists(1, slice),
        count);
  }
}
