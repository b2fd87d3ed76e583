package io.sparkragged.kernels;

import static io.sparkragged.kernels.testing.Types.LONG;
import static io.sparkragged.kernels.testing.Types.STRING;
import static io.sparkragged.kernels.testing.Types.lists;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.table.CountBlock;
import io.sparkragged.kernels.internal.table.Ranking;
import io.sparkragged.kernels.internal.table.ValueCounter;
import io.sparkragged.kernels.internal.table.ValueIds;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;

class RankingTest {
  /** Small bounds make the counter hand its table on early, and the last merge run many times. */
  @Test
  void keepsWhatSortingAllCountsWouldKeep() {
    for (int seed = 0; seed < 200; seed++) {
      Generator random = new Generator(seed);
      Field leaf = random.oneOf(STRING, random.integerType());
      List<Object> pool = random.listOf(random.between(1, 200), () -> random.present(leaf));
      ValueCounter counter = new ValueCounter(random.between(1, 3000));
      Map<Object, Long> counts = new HashMap<>();
      List<byte[]> blocks = new ArrayList<>();
      for (int batch = random.between(0, 4); batch > 0; batch--) {
        Supplier<Object> value = () -> random.oneIn(9) ? null : random.oneOf(pool.toArray());
        List<Object> rows =
            random.listOf(
                20, () -> random.oneIn(30) ? null : random.listOf(random.between(0, 9), value));
        rows.stream()
            .filter(Objects::nonNull)
            .flatMap(row -> Lists.list(row).stream())
            .filter(Objects::nonNull)
            .forEach(each -> counts.merge(each, 1L, Long::sum));
        try (RootAllocator allocator = new RootAllocator();
            FieldVector vector = Vectors.write(lists(1, leaf), rows, allocator, random)) {
          blocks.addAll(counter.add(new Column[] {new Column(vector)}));
        }
      }
      blocks.addAll(counter.finish());
      Ranking ranking =
          new Ranking(random.between(1, 3), random.between(0, 60), random.between(1, 1500));
      List<Object> known = pool.stream().distinct().limit(random.oneOf(0, 5, 200)).toList();
      List<Object> expected =
          counts.keySet().stream()
              .filter(value -> !known.contains(value))
              .filter(value -> counts.get(value) >= ranking.minCount())
              .sorted(
                  Comparator.comparing((Object value) -> -counts.getOrDefault(value, 0L))
                      .thenComparing(RankingTest::compare))
              .limit(ranking.maxValues())
              .toList();

      List<byte[]> top = top(blocks, ranking, ValueIdsTest.numbered(known, leaf));

      int fitting = fitting(expected, ranking.maxBytes());
      if (fitting < expected.size()) {
        assertThat(Ranking.overflow(top)).as("seed %s", seed).hasValue(fitting);
      } else {
        assertThat(Ranking.overflow(top)).as("seed %s", seed).isEmpty();
        Map<Object, Long> ranked = read(top, false, leaf);
        assertThat(List.copyOf(ranked.keySet())).as("seed %s", seed).isEqualTo(expected);
        ranked.forEach((value, count) -> assertThat(count).isEqualTo(counts.get(value)));
        Map<Object, Long> tallied = new HashMap<>();
        known.stream()
            .filter(counts::containsKey)
            .forEach(value -> tallied.put(2L + known.indexOf(value), counts.get(value)));
        assertThat(read(top, true, LONG)).as("seed %s", seed).isEqualTo(tallied);
      }
    }
  }

  private static List<byte[]> top(List<byte[]> blocks, Ranking ranking, ValueIds known) {
    Map<Integer, List<byte[]>> tasks =
        blocks.stream()
            .sorted(Comparator.comparing(CountBlock::labelOf))
            .collect(Collectors.groupingBy(block -> CountBlock.labelOf(block) % 7));
    List<byte[]> runs = new ArrayList<>();
    tasks
        .values()
        .forEach(task -> ranking.runs(task.iterator(), known).forEachRemaining(runs::add));
    return ranking.top(runs.iterator());
  }

  private static Map<Object, Long> read(List<byte[]> blocks, boolean tallies, Field leaf) {
    Map<Object, Long> counts = new LinkedHashMap<>();
    for (byte[] block : blocks) {
      CountBlock value = new CountBlock(block);
      while (Ranking.isTally(block) == tallies && value.next()) {
        Object key = leaf.equals(STRING) ? new String(value.string(), UTF_8) : value.integer();
        assertThat(counts.put(key, value.count())).isNull();
      }
    }
    return counts;
  }

  private static int fitting(List<Object> values, long bytes) {
    int count = 0;
    for (Object value : values) {
      bytes -= 8 + (value instanceof String string ? string.getBytes(UTF_8).length : 8);
      count += bytes >= 0 ? 1 : 0;
    }
    return count;
  }

  private static int compare(Object left, Object right) {
    return left instanceof String string
        ? Arrays.compareUnsigned(string.getBytes(UTF_8), ((String) right).getBytes(UTF_8))
        : Long.compare((Long) left, (Long) right);
  }
}
