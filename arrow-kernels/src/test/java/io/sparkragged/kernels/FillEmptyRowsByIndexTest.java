package io.sparkragged.kernels;

import static io.sparkragged.kernels.reference.PlainFillByIndex.GRADIENT_FIELDS;
import static io.sparkragged.kernels.reference.PlainFillByIndex.RAGGED_FIELDS;
import static io.sparkragged.kernels.reference.PlainFillByIndex.SPARSE_FIELDS;
import static io.sparkragged.kernels.testing.Adjoint.dot;
import static io.sparkragged.kernels.testing.Lists.field;
import static io.sparkragged.kernels.testing.Lists.map;
import static io.sparkragged.kernels.testing.Refusal.natural;
import static io.sparkragged.kernels.testing.Types.BOOLEAN;
import static io.sparkragged.kernels.testing.Types.DOUBLE;
import static io.sparkragged.kernels.testing.Types.INT;
import static io.sparkragged.kernels.testing.Types.LONG;
import static io.sparkragged.kernels.testing.Types.STRING;
import static io.sparkragged.kernels.testing.Types.lists;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.kernels.reference.PlainFillByIndex;
import io.sparkragged.kernels.testing.Adjoint;
import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.KernelHarness;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Seeds;
import io.sparkragged.kernels.testing.Specification;
import io.sparkragged.kernels.testing.Sums;
import io.sparkragged.kernels.testing.Types;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FillEmptyRowsByIndexTest {

  @TestFactory
  Stream<DynamicTest> fillRagged() {
    return KernelHarness.tests(
        random -> {
          Field element = random.anyType();
          return new Specification(
              raggedCall(random.integerType(), element, random.integerType()),
              resultType(RAGGED_FIELDS, 1, element),
              () -> {
                int count = random.size();
                int height = random.size();
                return Lists.of(
                    random.indices(count, height - 1),
                    random.values(random.about(count), element),
                    random.oneIn(20) ? -1L : (long) height,
                    random.value(element));
              },
              PlainFillByIndex::ragged);
        });
  }

  @TestFactory
  Stream<DynamicTest> fillSparse() {
    return KernelHarness.tests(
        random -> {
          Field element = random.anyType();
          return new Specification(
              sparseCall(random.integerType(), element, random.integerType()),
              resultType(SPARSE_FIELDS, 2, element),
              () -> {
                int count = random.size();
                int rank = random.about(random.between(1, 3));
                List<Object> shape = random.listOf(rank, () -> (long) Math.max(1, random.size()));
                List<Object> indices =
                    random.listOf(
                        count,
                        () -> map(shape, size -> (long) random.between(0, natural(size) - 1)));
                if (count > 0 && random.oneIn(5)) {
                  indices.set(
                      random.between(0, count - 1),
                      random.oneIn(4) ? null : random.indices(random.about(rank), 3));
                }
                return Lists.of(
                    indices,
                    random.values(random.about(count), element),
                    random.oneIn(6) ? random.indices(rank, 2) : shape,
                    random.value(element));
              },
              PlainFillByIndex::sparse);
        });
  }

  @TestFactory
  Stream<DynamicTest> gradient() {
    return KernelHarness.tests(
        random -> {
          int rank = random.between(0, 2);
          Field number = random.numberType();
          Field sum = Sums.resultType(rank, number);
          return new Specification(
              gradientCall(random.integerType(), lists(rank, number)),
              Types.struct(GRADIENT_FIELDS, lists(1, sum), sum),
              () -> {
                int size = random.size();
                return Lists.of(
                    random.indices(random.size(), size - 1), random.slices(size, rank, number));
              },
              row -> PlainFillByIndex.gradient(row, rank, number));
        });
  }

  @Test
  void gradientIsTheAdjointOfBothFills() {
    Seeds.forEach(
        "adjoint",
        random -> {
          List<Integer> shape = random.shape(random.between(0, 2));
          Field slice = lists(shape.size(), DOUBLE);
          long height = random.between(1, 8);
          List<Object> ids =
              random.listOf(random.size(), () -> (long) random.between(0, (int) height - 1));
          Object values = Adjoint.slices(random, ids.size(), shape);
          Object filler = Adjoint.slice(random, shape);
          for (Object filled :
              List.of(
                  raggedCall(INT, slice, INT).on(ids, values, height, filler),
                  sparseCall(INT, slice, INT)
                      .on(
                          map(ids, id -> Lists.of(id, 1L)),
                          values,
                          Lists.of(height, 2L),
                          filler))) {
            Object output = field(filled, "output_values");
            Object gradient = Adjoint.like(random, output);
            Object back =
                gradientCall(LONG, slice).on(field(filled, "reverse_index_map"), gradient);
            assertThat(
                    dot(values, field(back, "d_values"))
                        + dot(filler, field(back, "d_default_value")))
                .isEqualTo(dot(output, gradient));
          }
        });
  }

  @ParameterizedTest
  @ValueSource(longs = {100_000_001, (1L << 32) + 1, Long.MAX_VALUE})
  void refusesHugeHeights(long height) {
    assertThatThrownBy(() -> raggedCall(INT, INT, LONG).on(List.of(), List.of(), height, 0L))
        .isInstanceOf(RaggedException.class)
        .hasMessageContainingAll(Long.toString(height), "maxRowElements is 100000000");
    assertThatThrownBy(
            () -> sparseCall(INT, INT, LONG).on(List.of(), List.of(), List.of(height), 0L))
        .isInstanceOf(RaggedException.class)
        .hasMessageContainingAll(Long.toString(height), "maxRowElements is 100000000");
  }

  @Test
  void takesHugeSizesOnTheOtherAxes() {
    Object indices = Lists.of(Lists.of(1L, Long.MAX_VALUE - 1));
    Object filled =
        sparseCall(LONG, STRING, LONG)
            .on(indices, Lists.of("a"), Lists.of(2L, Long.MAX_VALUE), "x");
    assertThat(field(filled, "output_indices"))
        .isEqualTo(Lists.of(Lists.of(0L, 0L), Lists.of(1L, Long.MAX_VALUE - 1)));
  }

  private static Field resultType(List<String> names, int indexDepth, Field element) {
    return Types.struct(
        names, lists(indexDepth, LONG), lists(1, element), lists(1, BOOLEAN), lists(1, LONG));
  }

  private static Call raggedCall(Field id, Field element, Field height) {
    return Call.of(
        (in, context) ->
            FillEmptyRowsByIndex.fillRagged(in.list(0), in.list(1), in.get(2), in.get(3), context),
        lists(1, id),
        lists(1, element),
        height,
        element);
  }

  private static Call sparseCall(Field index, Field element, Field size) {
    return Call.of(
        (in, context) ->
            FillEmptyRowsByIndex.fillSparse(in.list(0), in.list(1), in.list(2), in.get(3), context),
        lists(2, index),
        lists(1, element),
        lists(1, size),
        element);
  }

  private static Call gradientCall(Field index, Field slice) {
    return Call.of(
        (in, context) -> FillEmptyRowsByIndex.gradient(in.list(0), in.list(1), context),
        lists(1, index),
        lists(1, slice));
  }
}
