package io.sparkragged.kernels;

import static io.sparkragged.kernels.testing.Lists.list;
import static io.sparkragged.kernels.testing.Refusal.natural;
import static io.sparkragged.kernels.testing.Refusal.naturals;
import static io.sparkragged.kernels.testing.Refusal.require;
import static io.sparkragged.kernels.testing.Types.lists;

import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.KernelHarness;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Specification;
import io.sparkragged.kernels.testing.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class RowPartitionsTest {
  @TestFactory
  Stream<DynamicTest> lengths() {
    return describes(
        (in, context) -> RowPartitions.lengths(in.list(0), context), RowPartitionsTest::lengthsOf);
  }

  @TestFactory
  Stream<DynamicTest> splits() {
    return describes(
        (in, context) -> RowPartitions.splits(in.list(0), context), RowPartitionsTest::splitsOf);
  }

  @TestFactory
  Stream<DynamicTest> valueRowIds() {
    return describes(
        (in, context) -> RowPartitions.valueRowIds(in.list(0), context),
        RowPartitionsTest::rowIdsOf);
  }

  @TestFactory
  Stream<DynamicTest> fromLengths() {
    return splitsBy(
        (in, context) -> FromRowPartitions.fromLengths(in.list(0), in.list(1), context),
        RowPartitionsTest::lengthsOf,
        false,
        row -> naturals(row.get(1)));
  }

  @TestFactory
  Stream<DynamicTest> fromSplits() {
    return splitsBy(
        (in, context) -> FromRowPartitions.fromSplits(in.list(0), in.list(1), context),
        RowPartitionsTest::splitsOf,
        false,
        row -> {
          List<Integer> splits = naturals(row.get(1));
          require(!splits.isEmpty() && splits.get(0) == 0);
          return IntStream.range(1, splits.size())
              .mapToObj(i -> splits.get(i) - splits.get(i - 1))
              .toList();
        });
  }

  @TestFactory
  Stream<DynamicTest> fromValueRowIds() {
    return splitsBy(
        (in, context) ->
            FromRowPartitions.fromValueRowIds(in.list(0), in.list(1), in.get(2), context),
        RowPartitionsTest::rowIdsOf,
        true,
        row -> {
          List<Integer> ids = naturals(row.get(1));
          int height = natural(row.get(2));
          require(ids.equals(ids.stream().filter(id -> id < height).sorted().toList()));
          return IntStream.range(0, height).mapToObj(id -> Collections.frequency(ids, id)).toList();
        });
  }

  private static Stream<DynamicTest> describes(
      Call.Kernel kernel, Function<List<Integer>, List<Object>> partition) {
    return KernelHarness.tests(
        random -> {
          Field inner = lists(1, random.anyType());
          return new Specification(
              Call.of(kernel, lists(1, inner)),
              lists(1, Types.LONG),
              () -> List.of(random.values(random.between(0, 8), inner)),
              row ->
                  row.get(0) == null
                      ? null
                      : partition.apply(
                          list(row.get(0)).stream()
                              .map(entries -> entries == null ? 0 : list(entries).size())
                              .toList()));
        });
  }

  private static Stream<DynamicTest> splitsBy(
      Call.Kernel kernel,
      Function<List<Integer>, List<Object>> partition,
      boolean takesHeight,
      Function<List<Object>, List<Integer>> toLengths) {
    int arguments = takesHeight ? 3 : 2;
    return KernelHarness.tests(
        random -> {
          Field element = random.anyType();
          List<Field> types =
              List.of(lists(1, element), lists(1, random.integerType()), random.integerType());
          return new Specification(
              new Call(types.subList(0, arguments), kernel),
              lists(2, element),
              () -> {
                List<Integer> lengths =
                    Stream.generate(() -> random.between(0, 3))
                        .limit(random.between(0, 6))
                        .toList();
                List<Object> numbers = partition.apply(lengths);
                if (!numbers.isEmpty() && random.oneIn(5)) {
                  numbers.set(random.between(0, numbers.size() - 1), random.index(6));
                } else if (random.oneIn(20)) {
                  numbers.clear();
                }
                return Lists.of(
                        random.values(random.about(sum(lengths)), element),
                        numbers,
                        random.oneIn(5) ? random.index(8) : (Object) (long) lengths.size())
                    .subList(0, arguments);
              },
              row -> row.contains(null) ? null : split(list(row.get(0)), toLengths.apply(row)));
        });
  }

  private static List<Object> split(List<Object> values, List<Integer> lengths) {
    require(sum(lengths) == values.size() && lengths.stream().allMatch(length -> length >= 0));
    return Lists.tabulate(
        lengths.size(),
        i -> values.subList(sum(lengths.subList(0, i)), sum(lengths.subList(0, i + 1))));
  }

  private static List<Object> lengthsOf(List<Integer> lengths) {
    return Lists.tabulate(lengths.size(), i -> (long) lengths.get(i));
  }

  private static List<Object> splitsOf(List<Integer> lengths) {
    return Lists.tabulate(lengths.size() + 1, i -> (long) sum(lengths.subList(0, i)));
  }

  private static List<Object> rowIdsOf(List<Integer> lengths) {
    List<Object> ids = new ArrayList<>();
    for (int i = 0; i < lengths.size(); i++) {
      ids.addAll(Collections.nCopies(lengths.get(i), (long) i));
    }
    return ids;
  }

  private static int sum(List<Integer> numbers) {
    return numbers.stream().mapToInt(Integer::intValue).sum();
  }
}
