package io.sparkragged.kernels;

import static io.sparkragged.kernels.testing.Types.lists;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.kernels.reference.PlainWindows;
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

class SlidingWindowsTest {
  @TestFactory
  Stream<DynamicTest> windows() {
    return KernelHarness.tests(
        random -> {
          Field element = random.anyType();
          return new Specification(
              call(element, random.integerType()),
              lists(2, element),
              () ->
                  Lists.of(
                      random.values(random.between(0, 12), element),
                      random.index(6),
                      random.index(5)),
              PlainWindows::windows);
        });
  }

  @Test
  void hugeSizesAndStepsDoNotOverflow() {
    Call call = call(Types.STRING, Types.LONG);
    assertThat(call.on(List.of("a", "b"), Long.MAX_VALUE, 1L)).isEqualTo(List.of());
    assertThat(call.on(List.of("a", "b"), 1L, Long.MAX_VALUE)).isEqualTo(List.of(List.of("a")));
  }

  private static Call call(Field element, Field integer) {
    return Call.of(
        (in, context) -> SlidingWindows.windows(in.list(0), in.get(1), in.get(2), context),
        lists(1, element),
        integer,
        integer);
  }
}
