package io.sparkragged.kernels;

import static io.sparkragged.kernels.Distribution.LOG_UNIFORM;
import static io.sparkragged.kernels.Distribution.UNIFORM;
import static io.sparkragged.kernels.testing.Types.LONG;
import static io.sparkragged.kernels.testing.Types.lists;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.kernels.reference.PlainDraws;
import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.KernelHarness;
import io.sparkragged.kernels.testing.Laws;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Specification;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SampleNegativesTest {
  private static final int SEEDS = 12_000;

  @TestFactory
  Stream<DynamicTest> negatives() {
    return KernelHarness.tests(
        random -> {
          Distribution distribution = random.oneOf(Distribution.values());
          return new Specification(
              call(random.integerType(), distribution),
              lists(1, LONG),
              () ->
                  Lists.of(
                      random.listOf(random.size(), () -> random.index(30)),
                      random.index(9),
                      random.oneOf(0L, 0L, 4L, -3L, Long.MIN_VALUE),
                      random.oneOf(3L, 12L, 25L, 40L, 1000L, Long.MAX_VALUE),
                      random.present(LONG)),
              row -> PlainDraws.negatives(row, distribution));
        });
  }

  @Test
  void drawsNeverChange() {
    List<Long> known = List.of(3L, 5L);
    assertThat(call(LONG, UNIFORM).on(known, 5L, 2L, 1000L, 7L))
        .isEqualTo(List.of(525L, 303L, 941L, 883L, 664L));
    assertThat(call(LONG, UNIFORM).on(known, 5L, 2L, 10L, 7L))
        .isEqualTo(List.of(7L, 6L, 9L, 4L, 2L));
    assertThat(call(LONG, UNIFORM).on(known, 3L, Long.MIN_VALUE, Long.MAX_VALUE, -7L))
        .isEqualTo(List.of(2565804715372386943L, -6702306452289587160L, 6539986013014346308L));
    assertThat(call(LONG, LOG_UNIFORM).on(known, 5L, 2L, 1000L, 7L))
        .isEqualTo(List.of(340L, 10L, 2L, 587L, 240L));
    assertThat(call(LONG, LOG_UNIFORM).on(known, 5L, 2L, 10L, 7L))
        .isEqualTo(List.of(2L, 4L, 9L, 8L, 7L));
    assertThat(call(LONG, LOG_UNIFORM).on(known, 3L, Long.MIN_VALUE, Long.MAX_VALUE, -7L))
        .isEqualTo(List.of(-9223372036833842653L, -9223372036854775612L, -9177171556419095190L));
  }

  /** The small range is listed, and in the larger one ids are drawn again. */
  @ParameterizedTest
  @CsvSource({"UNIFORM, 6", "UNIFORM, 9", "LOG_UNIFORM, 6", "LOG_UNIFORM, 9"})
  void eachIdIsDrawnFromThoseThatAreLeft(Distribution distribution, int size) {
    long low = -2;
    List<Long> exclude = List.of(low + 1, low + 4);
    Map<Long, Double> weights = new HashMap<>();
    for (int k = 0; k < size; k++) {
      weights.put(low + k, distribution == UNIFORM ? 1 : Math.log((k + 2.0) / (k + 1)));
    }
    exclude.forEach(weights::remove);
    double total = weights.values().stream().mapToDouble(weight -> weight).sum();
    Map<Object, Double> chances = new HashMap<>();
    for (long first : weights.keySet()) {
      for (long second : weights.keySet()) {
        if (first != second) {
          double left = total - weights.get(first);
          chances.put(
              List.of(first, second), weights.get(first) / total * weights.get(second) / left);
        }
      }
    }
    Laws.assertShares(draws(distribution, exclude, 2, low, low + size), chances);
  }

  @Test
  void neighbouringSeedsAreIndependent() {
    List<Object> draws = draws(UNIFORM, List.of(), 1, 0, 3);
    Laws.assertEven(Lists.tabulate(SEEDS / 3, i -> draws.subList(3 * i, 3 * i + 3)), 27);
  }

  @Test
  void aRangeMayBeAllOfBigint() {
    List<Long> even = firsts(draws(UNIFORM, List.of(), 1, Long.MIN_VALUE, Long.MAX_VALUE));
    Laws.assertEven(even.stream().map(id -> List.of(id >> 62, id & 1)).toList(), 8);

    List<Long> skewed =
        firsts(draws(LOG_UNIFORM, List.of(), 1, Long.MIN_VALUE, Long.MAX_VALUE)).stream()
            .map(id -> id - Long.MIN_VALUE + 1)
            .toList();
    Laws.assertEven(skewed.stream().map(rank -> Long.numberOfLeadingZeros(rank) / 8).toList(), 8);
    Laws.assertEven(
        skewed.stream().filter(rank -> rank >>> 56 != 0).map(rank -> rank & 3).toList(), 4);
  }

  @ParameterizedTest
  @EnumSource(Distribution.class)
  void nearlyAllOfARangeMayBeExcludedOrAskedFor(Distribution distribution) {
    List<Long> ids = LongStream.range(0, 50_000).boxed().toList();
    Call call = call(LONG, distribution);
    assertThat(call.on(ids, 1L, 0L, 50_001L, 1L)).isEqualTo(List.of(50_000L));
    List<Object> all = Lists.list(call.on(List.of(), 50_000L, 0L, 50_000L, 1L));
    assertThat(all.equals(ids)).as("in order").isFalse();
    assertThat(all.stream().sorted().toList()).isEqualTo(ids);
    assertThatThrownBy(() -> call.on(ids, 2L, 0L, 50_001L, 1L))
        .hasMessageContaining("count is 2 but only 1 ids are left in [0, 50001)");
  }

  private static List<Object> draws(
      Distribution distribution, List<Long> exclude, long count, long low, long high) {
    return call(LONG, distribution)
        .run(
            LongStream.rangeClosed(1, SEEDS)
                .mapToObj(seed -> Lists.of(exclude, count, low, high, seed))
                .toList(),
            context -> context);
  }

  private static List<Long> firsts(List<Object> draws) {
    return draws.stream().map(ids -> (Long) Lists.list(ids).get(0)).toList();
  }

  private static Call call(Field id, Distribution distribution) {
    return Call.of(
        (in, context) ->
            SampleNegatives.sample(
                in.list(0), in.get(1), in.get(2), in.get(3), in.get(4), distribution, context),
        lists(1, id),
        LONG,
        LONG,
        LONG,
        LONG);
  }
}
