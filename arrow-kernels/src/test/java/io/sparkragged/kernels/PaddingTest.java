package io.sparkragged.kernels;

import static io.sparkragged.kernels.testing.Types.lists;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.kernels.reference.PlainPadding;
import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.KernelHarness;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Specification;
import io.sparkragged.kernels.testing.Types;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class PaddingTest {
  @TestFactory
  Stream<DynamicTest> pad() {
    return KernelHarness.tests(
        random -> {
          Field element = random.anyType();
          Field type = lists(1, element);
          Side side = random.oneOf(Side.values());
          Keep keep = random.oneOf(Keep.values());
          return new Specification(
              Call.of(
                  (in, context) ->
                      Padding.pad(in.list(0), in.get(1), in.get(2), side, keep, context),
                  type,
                  random.integerType(),
                  element),
              type,
              () ->
                  Lists.of(
                      random.values(random.size(), element),
                      random.index(random.size()),
                      random.value(element)),
              row -> PlainPadding.pad(row, side, keep));
        });
  }

  @TestFactory
  Stream<DynamicTest> padSeveralAxes() {
    return KernelHarness.tests(
        random -> {
          Field element = random.anyType();
          int axes = random.between(1, 3);
          Field type = lists(axes, element);
          Side side = random.oneOf(Side.values());
          Keep keep = random.oneOf(Keep.values());
          return new Specification(
              Call.of(
                  (in, context) ->
                      Padding.pad(in.list(0), in.get(1), in.get(2), side, keep, context),
                  type,
                  lists(1, random.integerType()),
                  element),
              type,
              () ->
                  Lists.of(
                      random.present(type),
                      random.indices(random.about(axes), 4),
                      random.value(element)),
              row -> PlainPadding.padAxes(row, axes, side, keep));
        });
  }

  @TestFactory
  Stream<DynamicTest> truncate() {
    return KernelHarness.tests(
        random -> {
          Field element = random.anyType();
          Field type = lists(1, element);
          Keep keep = random.oneOf(Keep.values());
          return new Specification(
              Call.of(
                  (in, context) -> Padding.truncate(in.list(0), in.get(1), keep, context),
                  type,
                  random.integerType()),
              type,
              () -> Lists.of(random.values(random.size(), element), random.index(random.size())),
              row -> PlainPadding.truncate(row, keep));
        });
  }

  @TestFactory
  Stream<DynamicTest> mask() {
    return KernelHarness.tests(
        random -> {
          Side side = random.oneOf(Side.values());
          return new Specification(
              Call.of(
                  (in, context) -> Padding.mask(in.get(0), in.get(1), side, context),
                  random.integerType(),
                  random.integerType()),
              lists(1, Types.BOOLEAN),
              () -> Lists.of(random.index(random.size()), random.index(random.size())),
              row -> PlainPadding.mask(row, side));
        });
  }

  @TestFactory
  Stream<DynamicTest> strip() {
    return KernelHarness.tests(
        random -> {
          Field element = random.anyType();
          Field type = lists(1, element);
          Side side = random.oneOf(Side.values());
          return new Specification(
              Call.of(
                  (in, context) -> Padding.strip(in.list(0), in.get(1), side, context),
                  type,
                  element),
              type,
              () -> {
                Object pad = random.value(element);
                return Lists.of(
                    random.listOf(
                        random.size(), () -> random.oneIn(3) ? random.value(element) : pad),
                    pad);
              },
              row -> PlainPadding.strip(row, side));
        });
  }

  @Test
  void stripFindsZerosAndNaNsEqualAtAnyDepth() {
    Call strip =
        Call.of(
            (in, context) -> Padding.strip(in.list(0), in.get(1), Side.RIGHT, context),
            lists(2, Types.DOUBLE),
            lists(1, Types.DOUBLE));
    double otherNaN = Double.longBitsToDouble(0xFFF8_0000_0000_0001L);
    List<Object> real = Lists.of(0.0, Double.NaN, 0.0);
    assertThat(
            strip.on(
                List.of(real, Lists.of(-0.0, otherNaN, null)), Lists.of(0.0, Double.NaN, null)))
        .isEqualTo(List.of(real));
  }
}
