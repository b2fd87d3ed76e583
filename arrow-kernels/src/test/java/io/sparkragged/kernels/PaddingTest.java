package io.sparkragged.kernels;

import static io.sparkragged.kernels.testing.Lists.list;
import static io.sparkragged.kernels.testing.Refusal.natural;
import static io.sparkragged.kernels.testing.Types.lists;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.KernelHarness;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Specification;
import io.sparkragged.kernels.testing.Types;
import java.util.ArrayList;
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
              row -> {
                if (row.get(1) == null) {
                  return null;
                }
                int length = natural(row.get(1));
                return padded(
                    cut(row.get(0) == null ? List.of() : row.get(0), length, keep),
                    length,
                    row.get(2),
                    side);
              });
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
              row -> row.contains(null) ? null : cut(row.get(0), natural(row.get(1)), keep));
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
              row -> {
                if (row.get(1) == null) {
                  return null;
                }
                int length = natural(row.get(1));
                int count = row.get(0) == null ? 0 : ((Long) row.get(0)).intValue();
                return padded(
                    cut(Lists.tabulate(count, i -> true), length, Keep.FIRST), length, false, side);
              });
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
              row -> row.get(0) == null ? null : stripped(row.get(0), row.get(1), side));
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

  private static List<Object> cut(Object values, int length, Keep keep) {
    List<Object> kept = new ArrayList<>(list(values));
    while (kept.size() > length) {
      kept.remove(keep == Keep.FIRST ? kept.size() - 1 : 0);
    }
    return kept;
  }

  private static List<Object> padded(List<Object> values, int length, Object pad, Side side) {
    while (values.size() < length) {
      values.add(side == Side.LEFT ? 0 : values.size(), pad);
    }
    return values;
  }

  private static List<Object> stripped(Object values, Object pad, Side side) {
    List<Object> rest = new ArrayList<>(list(values));
    while (!rest.isEmpty()) {
      int end = side == Side.LEFT ? 0 : rest.size() - 1;
      if (!spelled(rest.get(end)).equals(spelled(pad))) {
        break;
      }
      rest.remove(end);
    }
    return rest;
  }

  private static String spelled(Object value) {
    return value == null ? "" : "=" + value.toString().replaceAll("-0\\.0\\b", "0.0");
  }
}
