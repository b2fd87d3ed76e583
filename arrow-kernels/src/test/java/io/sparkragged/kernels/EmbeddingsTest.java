package io.sparkragged.kernels;

import static io.sparkragged.kernels.testing.Types.BOOLEAN;
import static io.sparkragged.kernels.testing.Types.DOUBLE;
import static io.sparkragged.kernels.testing.Types.FLOAT;
import static io.sparkragged.kernels.testing.Types.LONG;
import static io.sparkragged.kernels.testing.Types.lists;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.reduce.NumberType;
import io.sparkragged.kernels.internal.table.Embeddings;
import io.sparkragged.kernels.internal.table.Skipping;
import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.KernelHarness;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Refusal;
import io.sparkragged.kernels.testing.Specification;
import io.sparkragged.kernels.testing.Vectors;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class EmbeddingsTest {
  private static final int HEIGHT = 30;

  @TestFactory
  Stream<DynamicTest> lookup() {
    return KernelHarness.tests(
        random -> {
          Table table = Table.random(random);
          Embeddings flat = table.flat(random);
          int depth = random.between(0, 3);
          return new Specification(
              Call.of(
                  (in, context) ->
                      flat.lookup(in.get(0), table.skipping(), context.batch(in.get(0))),
                  lists(depth, random.integerType())),
              lists(depth + 1, table.number()),
              () -> Lists.of(ids(random, depth)),
              row -> table.lookup(row.get(0), depth));
        });
  }

  @TestFactory
  Stream<DynamicTest> contains() {
    return KernelHarness.tests(
        random -> {
          Table table = Table.random(random);
          Embeddings flat = table.flat(random);
          return new Specification(
              Call.of(
                  (in, context) -> flat.contains(in.get(0), context.batch(in.get(0))),
                  lists(1, random.integerType())),
              lists(1, BOOLEAN),
              () -> Lists.of(ids(random, 1)),
              row ->
                  row.get(0) == null
                      ? null
                      : Lists.map(row.get(0), id -> id == null ? null : table.has(id)));
        });
  }

  @TestFactory
  Stream<DynamicTest> bag() {
    return KernelHarness.tests(
        random -> {
          Table table = Table.random(random);
          Embeddings flat = table.flat(random);
          Reduction combiner = combiner(random);
          return new Specification(
              Call.of(
                  (in, context) ->
                      flat.bag(in.get(0), combiner, table.skipping(), context.batch(in.get(0))),
                  lists(1, random.integerType())),
              lists(1, table.number()),
              () -> Lists.of(ids(random, 1)),
              row -> {
                List<Object> ids =
                    orEmpty(row.get(0)).stream().filter(id -> !table.skips(id)).toList();
                double[] ones = ids.stream().mapToDouble(id -> 1).toArray();
                return table.sum(ids, ones, ids.isEmpty() ? 1 : divisor(combiner, ones));
              });
        });
  }

  @TestFactory
  Stream<DynamicTest> weightedBag() {
    return KernelHarness.tests(
        random -> {
          Table table = Table.random(random);
          Embeddings flat = table.flat(random);
          Reduction combiner = combiner(random);
          Field weight = random.oneOf(DOUBLE, BOOLEAN);
          return new Specification(
              Call.of(
                  (in, context) ->
                      flat.weightedBag(
                          in.get(0),
                          "ids",
                          in.get(1),
                          "w",
                          combiner,
                          table.skipping(),
                          context.batch(in.get(0))),
                  lists(1, random.integerType()),
                  lists(1, weight)),
              lists(1, table.number()),
              () -> {
                int count = random.between(0, 5);
                return List.of(
                    random.indices(count, HEIGHT - 1),
                    random.listOf(
                        random.about(count),
                        () ->
                            random.oneIn(5) || weight.equals(BOOLEAN)
                                ? random.value(weight)
                                : (Object) (double) random.between(-1, 1)));
              },
              row -> weighted(table, orEmpty(row.get(0)), orEmpty(row.get(1)), combiner));
        });
  }

  @Test
  void aTableOfManyWideVectorsSurvivesSerialization() {
    List<Object> ids = Lists.tabulate(HEIGHT, id -> (long) id);
    List<Object> vectors =
        Lists.tabulate(HEIGHT, id -> Lists.tabulate(1001, cell -> (float) (id * 1001 + cell)));
    Table table = new Table(ids, vectors, FLOAT, 1001, Skipping.NOTHING);
    Embeddings copy = ValueIdsTest.deserializedCopy(table.flat(new Generator(1)));
    Call bag =
        Call.of(
            (in, context) ->
                copy.bag(in.get(0), Reduction.SUM, Skipping.NOTHING, context.batch(in.get(0))),
            lists(1, LONG));

    assertThat(bag.on(ids))
        .isEqualTo(table.sum(ids, ids.stream().mapToDouble(id -> 1).toArray(), 1));
  }

  private static Object weighted(
      Table table, List<Object> all, List<Object> given, Reduction combiner) {
    Refusal.require(all.size() == given.size() && given.stream().allMatch(Objects::nonNull));
    int[] kept =
        IntStream.range(0, all.size())
            .filter(i -> !table.skips(all.get(i)) && !given.get(i).equals(false))
            .toArray();
    List<Object> ids = Arrays.stream(kept).mapToObj(all::get).toList();
    double[] weights =
        Arrays.stream(kept).mapToDouble(i -> given.get(i) instanceof Double w ? w : 1).toArray();
    double divisor = divisor(combiner, weights);
    if (divisor == 0) {
      ids.forEach(table::vectorOf);
      return table.sum(List.of(), weights, 1);
    }
    return table.sum(ids, Arrays.stream(weights).map(w -> w / divisor).toArray(), 1);
  }

  private static Object ids(Generator random, int depth) {
    return switch (depth) {
      case 0 -> random.index(HEIGHT - 1);
      case 1 -> random.indices(random.between(0, 5), HEIGHT - 1);
      default ->
          random.listOf(
              random.between(0, 2), () -> random.oneIn(6) ? null : ids(random, depth - 1));
    };
  }

  private static Reduction combiner(Generator random) {
    return random.oneOf(Reduction.SUM, Reduction.MEAN, Reduction.SQRT_N);
  }

  private static List<Object> orEmpty(Object list) {
    return list == null ? List.of() : Lists.list(list);
  }

  private static double divisor(Reduction combiner, double[] weights) {
    return switch (combiner) {
      case MEAN -> Arrays.stream(weights).reduce(0, Double::sum);
      case SQRT_N -> Math.sqrt(Arrays.stream(weights).reduce(0, (sum, w) -> sum + w * w));
      default -> 1;
    };
  }

  /** The reference, which searches the rows for each id. */
  private record Table(
      List<Object> ids, List<Object> vectors, Field number, int width, Skipping skipping) {
    /**
     * A few ids are NULL, repeated, missing or past the height, and a few vectors are faulty. Some
     * tables have so few rows that their ids are not dense.
     */
    static Table random(Generator random) {
      Field number = random.oneOf(FLOAT, DOUBLE);
      int width = random.between(0, 4);
      int rows = random.oneOf(HEIGHT + 1, HEIGHT + 1, 22, 0);
      return new Table(
          Lists.tabulate(
              rows,
              row -> random.oneIn(20) ? random.index(HEIGHT) : (Object) (long) (HEIGHT - row)),
          random.listOf(
              rows,
              () ->
                  random.oneIn(15)
                      ? random.value(lists(1, number))
                      : random.listOf(width, () -> random.present(number))),
          number,
          width,
          new Skipping(random.oneOf(null, -1L, 0L, 7L), random.oneIn(2)));
    }

    Embeddings flat(Generator junk) {
      try (RootAllocator allocator = new RootAllocator();
          FieldVector keys = Vectors.write(LONG, ids, allocator, junk);
          FieldVector values = Vectors.write(lists(1, number), vectors, allocator, junk)) {
        Column lists = new Column(values);
        Embeddings table =
            new Embeddings(
                List.of(Embeddings.pack(new Column(keys), lists, width)),
                lists.elements().width() == Float.BYTES ? NumberType.FLOAT : NumberType.DOUBLE,
                "v",
                HEIGHT,
                width);
        return junk.oneIn(2) ? table : ValueIdsTest.deserializedCopy(table);
      }
    }

    boolean has(Object id) {
      return (Long) id >= 0 && (Long) id < HEIGHT && ids.contains(id);
    }

    boolean skips(Object id) {
      Refusal.require(id != null);
      return id.equals(skipping.paddingId()) || (skipping.missing() && !has(id));
    }

    Object lookup(Object nested, int depth) {
      if (nested == null) {
        return null;
      } else if (depth == 0) {
        return skips(nested) ? sum(List.of(), new double[0], 1) : vectorOf(nested);
      }
      Refusal.require(depth > 1 || Lists.list(nested).stream().allMatch(Objects::nonNull));
      return Lists.map(nested, inner -> lookup(inner, depth - 1));
    }

    List<Object> vectorOf(Object id) {
      Refusal.require(Refusal.natural(id) < HEIGHT && Collections.frequency(ids, id) == 1);
      List<Object> vector = Lists.list(vectors.get(ids.indexOf(id)));
      Refusal.require(
          vector != null && vector.size() == width && vector.stream().allMatch(Objects::nonNull));
      return vector;
    }

    List<Object> sum(List<Object> bag, double[] factors, double divisor) {
      List<List<Object>> terms = bag.stream().map(this::vectorOf).toList();
      return Lists.tabulate(
          width,
          cell -> {
            double sum = 0;
            for (int i = 0; i < terms.size(); i++) {
              sum += factors[i] * ((Number) terms.get(i).get(cell)).doubleValue();
            }
            return number.equals(FLOAT)
                ? (Object) (float) (sum / divisor)
                : (Object) (sum / divisor);
          });
    }
  }
}
