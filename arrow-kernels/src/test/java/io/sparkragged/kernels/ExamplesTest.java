package io.sparkragged.kernels;

import static io.sparkragged.kernels.testing.Types.LONG;
import static io.sparkragged.kernels.testing.Types.lists;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.kernels.reference.PlainExamples;
import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.KernelHarness;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Reductions;
import io.sparkragged.kernels.testing.Specification;
import io.sparkragged.kernels.testing.Types;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The kernels that cut sequences into training examples. */
class ExamplesTest {
  @TestFactory
  Stream<DynamicTest> slice() {
    return KernelHarness.tests(
        random -> {
          Field element = random.anyType();
          Field type = lists(1, element);
          boolean stops = random.oneIn(2);
          Supplier<Object> position =
              () ->
                  random.oneIn(9)
                      ? random.oneOf(Long.MIN_VALUE, Long.MAX_VALUE)
                      : (Object) (long) random.between(-7, 7);
          return new Specification(
              new Call(
                  List.of(type, LONG, LONG).subList(0, stops ? 3 : 2),
                  (in, context) ->
                      SliceSequence.slice(
                          in.list(0), in.get(1), stops ? in.get(2) : null, context)),
              type,
              () ->
                  Lists.of(random.values(random.size(), element), position.get(), position.get())
                      .subList(0, stops ? 3 : 2),
              PlainExamples::slice);
        });
  }

  @TestFactory
  Stream<DynamicTest> chunks() {
    return KernelHarness.tests(
        random -> {
          Field element = random.anyType();
          Anchor anchor = random.oneOf(Anchor.values());
          return new Specification(
              chunkCall(element, random.integerType(), anchor),
              lists(2, element),
              () ->
                  Lists.of(
                      random.values(random.between(0, 14), element),
                      random.index(7),
                      random.index(3)),
              row -> PlainExamples.chunks(row, anchor));
        });
  }

  @TestFactory
  Stream<DynamicTest> examples() {
    return KernelHarness.tests(
        random -> {
          Field element = random.anyType();
          Field type = lists(1, element);
          Field time = timeType(random);
          boolean hasTimes = random.oneIn(2);
          boolean hasLast = random.oneIn(2);
          List<Field> types = new ArrayList<>(List.of(type, random.integerType(), LONG));
          types.addAll(hasTimes ? List.of(lists(1, time)) : List.of());
          types.addAll(hasLast ? List.of(random.integerType()) : List.of());
          return new Specification(
              new Call(
                  types,
                  (in, context) ->
                      NextItemExamples.examples(
                          in.list(0),
                          in.get(1),
                          in.get(2),
                          hasTimes ? in.list(3) : null,
                          hasLast ? in.get(types.size() - 1) : null,
                          context)),
              lists(1, Types.struct(PlainExamples.FIELDS, LONG, type, element)),
              () -> {
                int size = random.between(0, 12);
                List<Object> row =
                    new ArrayList<>(
                        Lists.of(random.values(size, element), random.index(5), random.index(3)));
                row.addAll(hasTimes ? Lists.of(times(random, size, time)) : List.of());
                row.addAll(hasLast ? Lists.of(random.index(4)) : List.of());
                return row;
              },
              row -> PlainExamples.examples(row, hasTimes, hasLast));
        });
  }

  @TestFactory
  Stream<DynamicTest> sessions() {
    return KernelHarness.tests(
        random -> {
          Field element = random.anyType();
          Field time = timeType(random);
          Field gap = timeType(random);
          return new Specification(
              splitCall(element, time, gap),
              lists(2, element),
              () -> {
                int size = random.size();
                return Lists.of(
                    random.values(size, element),
                    times(random, size, time),
                    number(random.index(6), gap));
              },
              PlainExamples::sessions);
        });
  }

  @TestFactory
  Stream<DynamicTest> range() {
    return KernelHarness.tests(
        random ->
            new Specification(
                Call.of(
                    (in, context) -> LengthsRange.range(in.list(0), context),
                    lists(1, random.integerType())),
                lists(1, Types.INT),
                () -> Lists.of((Object) random.indices(random.size(), 5)),
                PlainExamples::range));
  }

  @Test
  void hugeNumbersDoNotOverflow() {
    List<String> both = List.of("a", "b");
    for (Anchor anchor : Anchor.values()) {
      assertThat(chunkCall(Types.STRING, LONG, anchor).on(both, Long.MAX_VALUE, Long.MAX_VALUE - 1))
          .isEqualTo(List.of(both));
    }
    List<Long> ends = List.of(Long.MIN_VALUE, Long.MAX_VALUE);
    assertThat(splitCall(Types.STRING, LONG, LONG).on(both, ends, Long.MAX_VALUE))
        .isEqualTo(List.of(List.of("a"), List.of("b")));
    assertThat(splitCall(Types.STRING, LONG, Types.DOUBLE).on(both, ends, Double.POSITIVE_INFINITY))
        .isEqualTo(List.of(both));
  }

  @Test
  void aTimeIsNeverNaN() {
    Call split = splitCall(LONG, Types.DOUBLE, LONG);
    assertThatThrownBy(() -> split.on(List.of(1L, 2L), List.of(0.0, Double.NaN), 1L))
        .hasMessageContaining("times[1] is NaN");
  }

  private static Call chunkCall(Field element, Field integer, Anchor anchor) {
    return Call.of(
        (in, context) -> ChunkSequence.chunks(in.list(0), in.get(1), in.get(2), anchor, context),
        lists(1, element),
        integer,
        integer);
  }

  private static Call splitCall(Field element, Field time, Field gap) {
    return Call.of(
        (in, context) -> SplitByGap.split(in.list(0), in.list(1), in.get(2), context),
        lists(1, element),
        lists(1, time),
        gap);
  }

  private static Field timeType(Generator random) {
    return random.oneIn(4) ? Types.DECIMAL : random.numberType();
  }

  private static Object times(Generator random, int size, Field type) {
    return Lists.map(random.times(random.about(size)), time -> number(time, type));
  }

  /** Types that have fractions get halves, which all of them hold exactly. */
  private static Object number(Object integer, Field type) {
    if (integer == null || Reductions.isInteger(type)) {
      return integer;
    }
    return type.equals(Types.DECIMAL)
        ? BigDecimal.valueOf((Long) integer * 50, 2)
        : Reductions.round((Long) integer / 2.0, type);
  }
}
