package io.sparkragged.kernels;

import static io.sparkragged.kernels.testing.Types.lists;

import io.sparkragged.kernels.reference.PlainPartitions;
import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.KernelHarness;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Specification;
import io.sparkragged.kernels.testing.Types;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class RowPartitionsTest {
  @TestFactory
  Stream<DynamicTest> lengths() {
    return describes(
        (in, context) -> RowPartitions.lengths(in.list(0), context), PlainPartitions::lengthsOf);
  }

  @TestFactory
  Stream<DynamicTest> splits() {
    return describes(
        (in, context) -> RowPartitions.splits(in.list(0), context), PlainPartitions::splitsOf);
  }

  @TestFactory
  Stream<DynamicTest> valueRowIds() {
    return describes(
        (in, context) -> RowPartitions.valueRowIds(in.list(0), context), PlainPartitions::rowIdsOf);
  }

  @TestFactory
  Stream<DynamicTest> fromLengths() {
    return splitsBy(
        (in, context) -> FromRowPartitions.fromLengths(in.list(0), in.list(1), context),
        PlainPartitions::lengthsOf,
        false,
        PlainPartitions::fromLengths);
  }

  @TestFactory
  Stream<DynamicTest> fromSplits() {
    return splitsBy(
        (in, context) -> FromRowPartitions.fromSplits(in.list(0), in.list(1), context),
        PlainPartitions::splitsOf,
        false,
        PlainPartitions::fromSplits);
  }

  @TestFactory
  Stream<DynamicTest> fromValueRowIds() {
    return splitsBy(
        (in, context) ->
            FromRowPartitions.fromValueRowIds(in.list(0), in.list(1), in.get(2), context),
        PlainPartitions::rowIdsOf,
        true,
        PlainPartitions::fromRowIds);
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
              row -> PlainPartitions.describe(row, partition));
        });
  }

  private static Stream<DynamicTest> splitsBy(
      Call.Kernel kernel,
      Function<List<Integer>, List<Object>> partition,
      boolean takesHeight,
      Function<List<Object>, Object> reference) {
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
                        random.values(random.about(PlainPartitions.sum(lengths)), element),
                        numbers,
                        random.oneIn(5) ? random.index(8) : (Object) (long) lengths.size())
                    .subList(0, arguments);
              },
              reference);
        });
  }
}
