package io.sparkragged.kernels;

import static io.sparkragged.kernels.testing.Types.DOUBLE;
import static io.sparkragged.kernels.testing.Types.LONG;
import static io.sparkragged.kernels.testing.Types.lists;
import static io.sparkragged.kernels.testing.Types.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.sparkragged.kernels.internal.random.SeededRandom;
import io.sparkragged.kernels.internal.table.WeightedIds;
import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.KernelHarness;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Refusal;
import io.sparkragged.kernels.testing.Specification;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WeightedIdsTest {
  @TestFactory
  Stream<DynamicTest> sample() {
    return KernelHarness.tests(
        random -> {
          long[] counts = new long[random.between(4, 25)];
          Arrays.setAll(counts, id -> random.oneOf(0L, 1L, 2L, 5L, 900L, Long.MAX_VALUE));
          int first = random.between(2, 4);
          double power = random.oneOf(0.0, 0.75, 1.0, 40.0);
          int count = random.between(0, 6);
          WeightedIds table = new WeightedIds(first, counts.length, id -> counts[id], power);
          return new Specification(
              Call.of(
                  (in, context) ->
                      table.sample(
                          in.get(0),
                          List.of(in.get(1), in.get(2)),
                          count,
                          context.batch(in.get(0))),
                  random.integerType(),
                  random.integerType(),
                  lists(2, random.integerType())),
              struct(WeightedIds.FIELDS, lists(1, LONG), lists(1, DOUBLE)),
              () ->
                  Lists.of(
                      (long) random.between(-100, 100),
                      random.index(counts.length),
                      random.listOf(
                          random.between(0, 3),
                          () -> random.oneIn(6) ? null : random.indices(3, counts.length))),
              row -> {
                if (row.stream().anyMatch(argument -> argument == null)) {
                  return null;
                }
                List<Object> excluded = new ArrayList<>(List.of(row.get(1)));
                Lists.list(row.get(2)).stream()
                    .filter(list -> list != null)
                    .forEach(list -> excluded.addAll(Lists.list(list)));
                return reference(weights(counts, first, power), excluded, count, (Long) row.get(0));
              });
        });
  }

  /** In the second case the excluded id holds nearly all the weight. */
  @ParameterizedTest
  @CsvSource({"3, 0.75", "1000000000000, 1", "9, 0"})
  void pairsFollowTheLawOfDrawingWithoutReplacement(long excludedCount, double power) {
    long[] counts = {9, 9, 9, 20, excludedCount, 5, 2, 1};
    WeightedIds table = new WeightedIds(3, counts.length, id -> counts[id], power);
    int rows = 20_000;
    Map<Object, Integer> seen = new HashMap<>();
    for (Object drawn :
        call(table, 2)
            .run(
                LongStream.range(0, rows).mapToObj(seed -> Lists.of(seed, List.of(4L))).toList(),
                context -> context)) {
      seen.merge(Lists.field(drawn, "ids"), 1, Integer::sum);
    }

    List<Long> left = List.of(3L, 5L, 6L, 7L);
    double total =
        left.stream().mapToDouble(id -> Math.pow((double) counts[id.intValue()], power)).sum();
    for (long a : left) {
      for (long b : left) {
        double first = Math.pow((double) counts[(int) a], power);
        double second = a == b ? 0 : Math.pow((double) counts[(int) b], power);
        double expected = rows * first / total * second / (total - first);
        assertThat((double) seen.getOrDefault(List.of(a, b), 0))
            .as("%s, then %s", a, b)
            .isCloseTo(expected, within(4 * Math.sqrt(expected)));
      }
    }
    assertThat(seen).hasSize(12);
  }

  /** Drawing again until an id is free would never get to the rare ones. */
  @Test
  void drawsEveryIdHoweverUnevenTheWeights() {
    int size = 50_000;
    WeightedIds table = new WeightedIds(2, size, id -> Math.max(1, 1L << (62 - id % 63)), 1);

    assertThat(
            Lists.list(Lists.field(call(table, size - 3).on(1L, List.of(63L)), "ids")).stream()
                .sorted()
                .toList())
        .isEqualTo(LongStream.range(2, size).filter(id -> id != 63).boxed().toList());
  }

  /** Users' data sets depend on these. No release may change them. */
  @Test
  void drawsNeverChange() {
    Call call = call(new WeightedIds(2, 102, id -> 1000 / (id - 1), 0.75), 6);
    List<Long> frequent = LongStream.range(0, 60).boxed().toList();

    assertThat(Lists.field(call.on(1L, List.of()), "ids")).hasToString("[45, 10, 13, 88, 4, 14]");
    assertThat(Lists.field(call.on(2L, List.of()), "ids")).hasToString("[5, 10, 45, 20, 77, 73]");
    assertThat(Lists.field(call.on(-7L, frequent), "ids")).hasToString("[84, 64, 94, 74, 69, 63]");
  }

  private static Call call(WeightedIds table, int count) {
    return Call.of(
        (in, context) ->
            table.sample(in.get(0), List.of(in.get(1)), count, context.batch(in.get(0))),
        LONG,
        lists(1, LONG));
  }

  private static Map<Long, Long> weights(long[] counts, int first, double power) {
    long most = Arrays.stream(counts).skip(first).reduce(1, Math::max);
    double[] shares =
        Arrays.stream(counts).mapToDouble(n -> StrictMath.pow((double) n / most, power)).toArray();
    double total = Arrays.stream(shares).skip(first).reduce(0, Double::sum);
    Map<Long, Long> weights = new TreeMap<>();
    for (int id = first; id < counts.length; id++) {
      if (counts[id] > 0 || power == 0) {
        weights.put((long) id, Math.max(1, Math.round(shares[id] / total * 1e18)));
      }
    }
    return weights;
  }

  /** Walks along the line for each point. */
  private static Object reference(
      Map<Long, Long> weights, List<Object> excluded, int count, long seed) {
    Map<Long, Long> free = new TreeMap<>(weights);
    free.keySet().removeIf(excluded::contains);
    Refusal.require(count <= free.size());
    SeededRandom random = new SeededRandom(seed);
    Map<Long, Long> line = weights;
    List<Object> ids = new ArrayList<>();
    while (ids.size() < count) {
      line = 2 * sum(free) < sum(line) ? new TreeMap<>(free) : line;
      long point = random.nextLong(sum(line));
      for (Map.Entry<Long, Long> stretch : line.entrySet()) {
        if (point >= 0 && point < stretch.getValue() && free.remove(stretch.getKey()) != null) {
          ids.add(stretch.getKey());
        }
        point -= stretch.getValue();
      }
    }
    return Lists.struct(
        WeightedIds.FIELDS,
        ids,
        Lists.map(ids, id -> (double) weights.get((Long) id) / sum(weights)));
  }

  private static long sum(Map<Long, Long> weights) {
    return weights.values().stream().mapToLong(Long::longValue).sum();
  }
}
