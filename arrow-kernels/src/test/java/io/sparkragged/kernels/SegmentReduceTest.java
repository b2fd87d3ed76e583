package io.sparkragged.kernels;

import static io.sparkragged.kernels.testing.Types.FLOAT;
import static io.sparkragged.kernels.testing.Types.INT;
import static io.sparkragged.kernels.testing.Types.LONG;
import static io.sparkragged.kernels.testing.Types.lists;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.kernels.reference.SegmentCase;
import io.sparkragged.kernels.reference.Segmentation;
import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.KernelHarness;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Specification;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SegmentReduceTest {

  @TestFactory
  Stream<DynamicTest> byIds() {
    return KernelHarness.tests(
        random -> {
          SegmentCase of = SegmentCase.of(random);
          return new Specification(
              Call.of(
                  (in, context) -> SegmentReduce.byIds(in.list(0), in.list(1), of.op(), context),
                  of.dataType(),
                  lists(1, random.integerType())),
              lists(1, of.entryType()),
              () -> dataAndIds(random, of, random.size()),
              of::byIds);
        });
  }

  @TestFactory
  Stream<DynamicTest> byIdsWithSegmentCount() {
    return KernelHarness.tests(
        random -> {
          SegmentCase of = SegmentCase.of(random);
          return new Specification(
              countedCall(of.op(), of.dataType(), random.integerType()),
              lists(1, of.entryType()),
              () -> {
                int segments = random.size();
                List<Object> row = dataAndIds(random, of, segments);
                return Lists.of(row.get(0), row.get(1), random.oneIn(15) ? -1L : (long) segments);
              },
              of::byCountedIds);
        });
  }

  /** Floats are added four vectors at a time, then one, then singly. */
  @TestFactory
  Stream<DynamicTest> wideSlicesByIds() {
    return KernelHarness.tests(
        random -> {
          Field number = random.oneIn(2) ? FLOAT : random.numberType();
          SegmentCase of =
              new SegmentCase(random.oneOf(Reduction.values()), random.between(1, 2), number);
          List<Integer> shape =
              of.rank() == 1 ? List.of(random.between(15, 80)) : List.of(2, random.between(7, 20));
          return new Specification(
              Call.of(
                  (in, context) -> SegmentReduce.byIds(in.list(0), in.list(1), of.op(), context),
                  of.dataType(),
                  lists(1, INT)),
              lists(1, of.entryType()),
              () -> {
                int size = random.between(0, 6);
                return Lists.of(
                    random.slices(size, shape, number), Segmentation.ids(random, size, 3));
              },
              of::byIds);
        });
  }

  @TestFactory
  Stream<DynamicTest> byLengths() {
    return KernelHarness.tests(
        random -> {
          SegmentCase of = SegmentCase.of(random);
          return new Specification(
              Call.of(
                  (in, context) ->
                      SegmentReduce.byLengths(in.list(0), in.list(1), of.op(), context),
                  of.dataType(),
                  lists(1, random.integerType())),
              lists(1, of.entryType()),
              () -> {
                List<Object> lengths = Segmentation.lengths(random);
                int size = random.about(Segmentation.total(lengths));
                return Lists.of(random.slices(size, of.rank(), of.number()), lengths);
              },
              of::byLengths);
        });
  }

  @TestFactory
  Stream<DynamicTest> wholeRow() {
    return KernelHarness.tests(
        random -> {
          SegmentCase of = SegmentCase.of(random);
          return new Specification(
              Call.of(
                  (in, context) -> SegmentReduce.wholeRow(in.list(0), of.op(), context),
                  of.dataType()),
              of.entryType(),
              () -> Lists.of(random.slices(random.size(), of.rank(), of.number())),
              of::wholeRow);
        });
  }

  @ParameterizedTest
  @ValueSource(longs = {1L << 32, 1_000_000_000_000L, Long.MAX_VALUE})
  void refusesHugeIdsAndCounts(long huge) {
    Call counted = countedCall(Reduction.SUM, lists(1, FLOAT), LONG);
    assertThatThrownBy(() -> counted.on(Lists.of(1f), Lists.of(0L), huge))
        .hasMessageContainingAll("" + huge, "maxRowElements");
    assertThatThrownBy(() -> counted.on(Lists.of(1f), Lists.of(huge), 3L))
        .hasMessage("segment_ids[0] is " + huge + " but must be below 3, num_segments");
    assertThat(counted.on(Lists.of(1f), Lists.of(-huge), 1L)).isEqualTo(List.of(0f));
    Call uncounted =
        Call.of(
            (in, context) -> SegmentReduce.byIds(in.list(0), in.list(1), Reduction.SUM, context),
            lists(2, INT),
            lists(1, LONG));
    for (Object slice : Lists.of(null, List.of(), List.of(1L))) {
      assertThatThrownBy(() -> uncounted.on(Lists.of(slice), Lists.of(huge)))
          .isInstanceOf(RaggedException.class)
          .hasMessageContaining("maxRowElements");
    }
  }

  private static List<Object> dataAndIds(Generator random, SegmentCase of, int segments) {
    int size = random.size();
    return Lists.of(
        random.slices(size, of.rank(), of.number()),
        Segmentation.ids(random, random.about(size), segments));
  }

  private static Call countedCall(Reduction op, Field data, Field integer) {
    return Call.of(
        (in, context) -> SegmentReduce.byIds(in.list(0), in.list(1), in.get(2), op, context),
        data,
        lists(1, integer),
        integer);
  }
}
