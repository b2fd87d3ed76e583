package io.sparkragged.kernels;

import static io.sparkragged.kernels.testing.Types.DOUBLE;
import static io.sparkragged.kernels.testing.Types.FLOAT;
import static io.sparkragged.kernels.testing.Types.LONG;
import static io.sparkragged.kernels.testing.Types.lists;

import io.sparkragged.kernels.internal.Conversions;
import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.KernelHarness;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Refusal;
import io.sparkragged.kernels.testing.Specification;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class WholeNumbersTest {
  @TestFactory
  Stream<DynamicTest> integers() {
    return KernelHarness.tests(
        random -> {
          int depth = random.between(0, 2);
          Field number = random.oneOf(FLOAT, DOUBLE);
          Field type = lists(depth, number);
          long bound = number.equals(FLOAT) ? 1L << 24 : 1L << 53;
          return new Specification(
              Call.of(
                  (in, context) ->
                      Conversions.convert(
                          "n", in.get(0), List.of(), false, context.batch(in.get(0))),
                  type),
              lists(depth, LONG),
              () ->
                  Lists.of(
                      Lists.eachLeaf(random.value(type), any -> mostlyWhole(any, bound, random))),
              row -> Lists.eachLeaf(row.get(0), leaf -> plainInteger(leaf, bound)));
        });
  }

  private static Object mostlyWhole(Object any, long bound, Generator random) {
    if (any == null || random.oneIn(60)) {
      return any;
    }
    long whole =
        random.oneIn(60)
            ? random.oneOf(bound, -bound)
            : random.oneOf(0L, 17850L, -3L, bound - 1, 1 - bound);
    return any instanceof Float ? (Object) (float) whole : (Object) (double) whole;
  }

  private static Object plainInteger(Object leaf, long bound) {
    if (leaf == null) {
      return null;
    }
    double number = ((Number) leaf).doubleValue();
    Refusal.require(number % 1 == 0 && Math.abs(number) < (double) bound);
    return (long) number;
  }
}
