package io.sparkragged.kernels;

import static io.sparkragged.kernels.testing.Types.DOUBLE;
import static io.sparkragged.kernels.testing.Types.LONG;
import static io.sparkragged.kernels.testing.Types.lists;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.kernels.reference.PlainDraws;
import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.KernelHarness;
import io.sparkragged.kernels.testing.Laws;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Specification;
import io.sparkragged.kernels.testing.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RandomMaskTest {
  private static final List<String> BERT = List.of("keep_rate", "random_rate", "low", "high");
  private static final List<Long> FIVE = List.of(1L, 2L, 3L, 4L, 5L);
  private static final int SEEDS = 6_000;

  @TestFactory
  Stream<DynamicTest> mask() {
    return KernelHarness.tests(
        random -> {
          boolean drawsIds = random.oneIn(3);
          Field element = drawsIds ? random.integerType() : random.anyType();
          Field type = lists(1, element);
          List<String> options = new ArrayList<>(List.of("skip", "ignore", "keep_rate"));
          options.removeIf(option -> random.oneIn(2));
          options.addAll(drawsIds ? List.of("random_rate", "low", "high") : List.of());
          int width =
              element.getType() instanceof ArrowType.Int integer ? integer.getBitWidth() / 8 : 1;
          return new Specification(
              call(element, options),
              Types.struct(PlainDraws.MASK_FIELDS, type, lists(1, LONG), type),
              () -> row(random, element, options),
              row -> PlainDraws.mask(row, options, width));
        });
  }

  @Test
  void drawsNeverChange() {
    List<Long> values = LongStream.rangeClosed(1, 12).boxed().toList();
    assertThat(call(LONG, List.of()).on(values, 0.25, 0L, 7L))
        .hasToString(
            "{values=[1, 2, 3, 0, 5, 6, 7, 8, 0, 10, 11, 0], positions=[3, 8, 11], labels=[4, 9, 12]}");
    assertThat(call(LONG, BERT).on(values, 0.75, 0L, 8L, 0.3, 0.3, 100L, 200L))
        .hasToString(
            "{values=[0, 2, 3, 4, 5, 184, 0, 175, 9, 0, 11, 12], positions=[0, 1, 2, 3, 5, 6, 7, 8, 9], labels=[1, 2, 3, 4, 6, 7, 8, 9, 10]}");
  }

  @Test
  void everyChoiceOfPositionsIsAsLikely() {
    Laws.assertEven(field("positions", List.of(), seed -> Lists.of(FIVE, 0.4, 0L, seed)), 10);
  }

  @Test
  void neighbouringSeedsAreIndependent() {
    List<Object> draws =
        field("positions", List.of(), seed -> Lists.of(FIVE.subList(0, 3), 0.1, 0L, seed));
    Laws.assertEven(Lists.tabulate(SEEDS / 3, i -> draws.subList(3 * i, 3 * i + 3)), 27);
  }

  @Test
  void drawnEntriesAreMaskedKeptAndReplacedInBertsShares() {
    List<Object> entries =
        field("values", BERT, seed -> Lists.of(List.of(7L, 7L), 1.0, 0L, seed, 0.1, 0.1, 20L, 22L))
            .stream()
            .flatMap(values -> Lists.list(values).stream())
            .toList();
    Laws.<Object>assertShares(entries, Map.of(0L, 0.8, 7L, 0.1, 20L, 0.05, 21L, 0.05));
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "0.01, 1", "0.29, 1", "0.5, 3", "1, 5"})
  void theCountIsRoundedAndAtLeastOne(double rate, int count) {
    Object result = call(LONG, List.of()).on(FIVE, rate, 0L, 1L);
    assertThat(Lists.list(Lists.field(result, "positions"))).hasSize(count);
  }

  private static List<Object> field(
      String name, List<String> options, LongFunction<List<Object>> row) {
    List<List<Object>> rows = LongStream.rangeClosed(1, SEEDS).mapToObj(row).toList();
    return Lists.map(
        call(LONG, options).run(rows, context -> context), each -> Lists.field(each, name));
  }

  private static List<Object> row(Generator random, Field element, List<String> options) {
    List<Object> values = random.values(random.size(), element);
    Supplier<Object> rate =
        () ->
            random.oneIn(20)
                ? random.oneOf(-0.1, 1.5, Double.NaN)
                : random.oneOf(0.0, 0.15, 0.4, 0.5, 1.0);
    List<Object> row =
        new ArrayList<>(
            Lists.of(values, rate.get(), random.present(element), random.present(LONG)));
    for (String option : options) {
      row.add(
          switch (option) {
            case "skip" ->
                values.stream().filter(value -> random.oneIn(3)).collect(Collectors.toList());
            case "ignore" -> random.present(element);
            case "low" -> random.oneOf(0L, -128L, -128L, 100L, Long.MIN_VALUE);
            case "high" -> random.oneOf(100L, 128L, 128L, 32769L, Long.MAX_VALUE);
            default -> rate.get();
          });
    }
    return row;
  }

  private static Call call(Field element, List<String> options) {
    List<Field> types = new ArrayList<>(List.of(lists(1, element), DOUBLE, element, LONG));
    for (String option : options) {
      types.add(
          switch (option) {
            case "skip" -> lists(1, element);
            case "ignore" -> element;
            case "low", "high" -> LONG;
            default -> DOUBLE;
          });
    }
    return new Call(
        types,
        (in, context) -> {
          Function<String, FieldVector> given =
              name -> options.contains(name) ? in.get(4 + options.indexOf(name)) : null;
          RandomMask.RandomIds ids =
              options.contains("low")
                  ? new RandomMask.RandomIds(
                      given.apply("random_rate"), given.apply("low"), given.apply("high"))
                  : null;
          RandomMask.Options chosen =
              new RandomMask.Options(
                  (ListVector) given.apply("skip"),
                  given.apply("ignore"),
                  given.apply("keep_rate"),
                  ids);
          return RandomMask.mask(in.list(0), in.get(1), in.get(2), in.get(3), chosen, context);
        });
  }
}
