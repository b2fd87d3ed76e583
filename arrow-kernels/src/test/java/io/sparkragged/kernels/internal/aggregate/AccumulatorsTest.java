package io.sparkragged.kernels.internal.aggregate;

import static io.sparkragged.kernels.testing.Types.DOUBLE;
import static io.sparkragged.kernels.testing.Types.LONG;
import static io.sparkragged.kernels.testing.Types.lists;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.Selection;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.reduce.NumberType;
import io.sparkragged.kernels.testing.DirtyAllocator;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Seeds;
import io.sparkragged.kernels.testing.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.Test;

/** Rows go to random groups of random tasks, whose states are then merged. */
class AccumulatorsTest {
  private static final int GROUPS = 4;
  private static final int HEIGHT = 6;

  @Test
  void segmentsEqualAPlainReduction() {
    Seeds.forEach(
        "segments",
        random -> {
          Reduction reduction = random.oneOf(Reduction.values());
          // The widest slices need a page each.
          int width = random.oneIn(25) ? 40_000 : random.between(0, 5);
          List<Object> rows =
              random.listOf(
                  random.between(0, 20), () -> random.oneIn(5) ? null : slice(random, width));
          check(
              random,
              lists(1, DOUBLE),
              rows,
              () -> new SegmentAccumulator("slice", 1, reduction, NumberType.DOUBLE),
              group -> reduce(group, reduction, group.size()));
        });
  }

  @Test
  void indexedSlicesEqualTheirDenseSumOrMean() {
    Field type =
        new Field(
            "s",
            FieldType.nullable(ArrowType.Struct.INSTANCE),
            List.of(
                named("indices", lists(1, LONG)),
                named("values", lists(2, DOUBLE)),
                named("dense_shape", lists(1, LONG))));
    Seeds.forEach(
        "slices",
        random -> {
          Reduction reduction = random.oneOf(Reduction.SUM, Reduction.MEAN);
          List<Object> rows =
              random.listOf(
                  random.between(0, 20),
                  () -> {
                    int count = random.between(0, 4);
                    return random.oneIn(5)
                        ? null
                        : slices(
                            random.listOf(count, () -> (long) random.between(0, HEIGHT - 1)),
                            random.listOf(count, () -> slice(random, 2)));
                  });
          check(
              random,
              type,
              rows,
              () -> new SlicesAccumulator(1, reduction, NumberType.DOUBLE),
              group -> addByIndex(group, reduction));
        });
  }

  private static void check(
      Generator random,
      Field type,
      List<Object> rows,
      Supplier<GroupedAccumulator> newAccumulator,
      Function<List<Object>, Object> reference) {
    List<List<Object>> members =
        Stream.<List<Object>>generate(ArrayList::new).limit(GROUPS).toList();
    GroupedAccumulator total = newAccumulator.get();
    total.ensureGroups(GROUPS);
    try (DirtyAllocator allocator = new DirtyAllocator();
        RootAllocator inputs = new RootAllocator()) {
      for (int from = 0; from < rows.size(); ) {
        List<Object> part = rows.subList(from, random.between(from + 1, rows.size()));
        from += part.size();
        int[] groups = new int[part.size()];
        for (int row = 0; row < groups.length; row++) {
          groups[row] = random.between(GroupedAccumulator.NO_GROUP, GROUPS - 1);
          if (groups[row] != GroupedAccumulator.NO_GROUP && part.get(row) != null) {
            members.get(groups[row]).add(part.get(row));
          }
        }
        GroupedAccumulator task = newAccumulator.get();
        task.ensureGroups(GROUPS);
        try (FieldVector vector = Vectors.write(type, part, inputs, random)) {
          task.add(new Column[] {new Column(vector)}, groups);
        }
        IntStream.range(0, GROUPS).forEach(group -> total.merge(group, task.state(group)));
      }
      List<Object> expected =
          members.stream().map(group -> group.isEmpty() ? null : reference.apply(group)).toList();
      for (int first = 0; first < GROUPS; first++) {
        Batch batch =
            new Batch(
                allocator, null, Integer.MAX_VALUE, Long.MAX_VALUE, Selection.ALL, GROUPS - first);
        try (FieldVector results = total.results(first, batch)) {
          assertThat(Vectors.read(results)).isEqualTo(expected.subList(first, GROUPS));
        }
      }
    }
  }

  /** Small whole numbers, so that no order of the rows rounds differently. */
  private static Object slice(Generator random, int width) {
    return random.listOf(width, () -> (double) random.oneOf(-2, -1, 1, 2, 3));
  }

  private static Object reduce(List<Object> slices, Reduction reduction, int count) {
    return Lists.tabulate(
        Lists.list(slices.get(0)).size(),
        cell -> {
          DoubleStream cells =
              slices.stream().mapToDouble(slice -> (Double) Lists.list(slice).get(cell));
          return switch (reduction) {
            case SUM -> cells.sum();
            case MEAN -> cells.sum() / count;
            case SQRT_N -> cells.sum() / Math.sqrt(count);
            case MIN -> cells.min().orElseThrow();
            case MAX -> cells.max().orElseThrow();
            case PROD -> cells.reduce(1, (left, right) -> left * right);
          };
        });
  }

  private static Object addByIndex(List<Object> group, Reduction reduction) {
    Map<Object, List<Object>> byIndex = new TreeMap<>();
    for (Object row : group) {
      List<Object> indices = Lists.list(((Map<?, ?>) row).get("indices"));
      for (int i = 0; i < indices.size(); i++) {
        byIndex
            .computeIfAbsent(indices.get(i), absent -> new ArrayList<>())
            .add(Lists.list(((Map<?, ?>) row).get("values")).get(i));
      }
    }
    return slices(
        List.copyOf(byIndex.keySet()),
        byIndex.values().stream().map(each -> reduce(each, reduction, group.size())).toList());
  }

  private static Object slices(List<Object> indices, List<Object> values) {
    return Map.of("indices", indices, "values", values, "dense_shape", List.of((long) HEIGHT, 2L));
  }

  private static Field named(String name, Field type) {
    return new Field(name, type.getFieldType(), type.getChildren());
  }
}
