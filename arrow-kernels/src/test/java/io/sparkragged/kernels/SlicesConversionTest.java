package io.sparkragged.kernels;

import static io.sparkragged.kernels.testing.PlainSlices.FIELDS;
import static io.sparkragged.kernels.testing.PlainSlices.longs;
import static io.sparkragged.kernels.testing.Types.LONG;
import static io.sparkragged.kernels.testing.Types.lists;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.kernels.reference.PlainConversions;
import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.KernelHarness;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.PlainSlices;
import io.sparkragged.kernels.testing.Reductions;
import io.sparkragged.kernels.testing.Specification;
import io.sparkragged.kernels.testing.Types;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlicesConversionTest {
  @TestFactory
  Stream<DynamicTest> toDense() {
    return KernelHarness.tests(
        random -> {
          SlicesCase of = SlicesCase.of(random);
          return of.unary(
              SlicesDense::toDense,
              of.tensorOf(of.sum()),
              slices -> PlainConversions.toDense(slices, of.sum()));
        });
  }

  @TestFactory
  Stream<DynamicTest> fromDense() {
    return KernelHarness.tests(
        random -> {
          SlicesCase of = SlicesCase.of(random);
          return new Specification(
              Call.of(
                  (in, context) -> SlicesDense.fromDense(in.list(0), context),
                  of.tensorOf(of.number())),
              of.resultOf(of.number()),
              () ->
                  Lists.of(
                      Reductions.eachNumber(
                          random.slices(random.size(), of.rank(), of.number()),
                          value -> random.oneIn(3) ? value : Reductions.convert(0L, of.number()))),
              row -> PlainConversions.fromDense(row, of.rank(), of.number()));
        });
  }

  @TestFactory
  Stream<DynamicTest> scatterAdd() {
    return KernelHarness.tests(
        random -> {
          SlicesCase of = SlicesCase.of(random);
          SlicesCase dense = of.withOtherTypes();
          return new Specification(
              Call.of(
                  (in, context) -> SlicesDense.scatterAdd(in.list(0), in.struct(1), context),
                  of.tensorOf(dense.number()),
                  of.type()),
              of.tensorOf(of.plus(dense)),
              () -> {
                List<Integer> shape = of.drawShape();
                return Lists.of(
                    random.slices(
                        random.about(shape.get(0)), shape.subList(1, shape.size()), dense.number()),
                    of.draw(shape));
              },
              row -> PlainConversions.scatterAdd(row, of.rank(), of.plus(dense)));
        });
  }

  @TestFactory
  Stream<DynamicTest> toSparse() {
    return KernelHarness.tests(
        random -> {
          SlicesCase of = SlicesCase.of(random);
          return of.unary(
              SlicesToSparse::convert,
              Types.struct(FIELDS, lists(2, LONG), lists(1, of.sum()), lists(1, LONG)),
              slices -> PlainConversions.toSparse(slices, of.sum()));
        });
  }

  @TestFactory
  Stream<DynamicTest> fromSparse() {
    return KernelHarness.tests(
        random -> {
          SlicesCase of = SlicesCase.of(random);
          return new Specification(
              fromSparseCall(of.rank() + 1, of.number(), of.integer()),
              of.resultOf(of.sum()),
              () -> {
                List<Integer> shape =
                    random.oneIn(15) ? random.shape(random.between(0, 3)) : of.drawShape();
                int count = random.between(0, 6);
                Supplier<Object> point =
                    () ->
                        Lists.tabulate(
                            shape.size(),
                            axis ->
                                random.oneIn(10)
                                    ? random.index(shape.get(axis) - 1)
                                    : (Object)
                                        (long) random.between(0, Math.max(0, shape.get(axis) - 1)));
                return Lists.of(
                    random.listOf(
                        count,
                        () ->
                            random.oneIn(50) ? random.value(lists(1, of.integer())) : point.get()),
                    random.values(random.about(count), of.number()),
                    longs(shape));
              },
              row -> PlainConversions.fromSparse(row, of.rank(), of.sum()));
        });
  }

  @ParameterizedTest
  @ValueSource(longs = {1L << 32, 1_000_000_000_000L, Long.MAX_VALUE})
  void onlyDenseResultsAreHeldToTheDenseShape(long huge) {
    Field type = PlainSlices.type(1, LONG, LONG);
    Call toDense = Call.of((in, context) -> SlicesDense.toDense(in.struct(0), context), type);
    Call toSparse = Call.of((in, context) -> SlicesToSparse.convert(in.struct(0), context), type);
    for (List<Long> shape :
        List.of(List.of(huge, 2L), List.of(2L, huge), List.of(huge, huge), List.of(huge, 0L))) {
      Object slices = Lists.struct(FIELDS, List.of(1L), Lists.of((Object) null), shape);
      assertThatThrownBy(() -> toDense.on(slices))
          .isInstanceOf(RaggedException.class)
          .hasMessageContaining("maxRowElements");
      assertThat(toSparse.on(slices)).isEqualTo(Lists.struct(FIELDS, List.of(), List.of(), shape));
    }
    Call fromSparse = fromSparseCall(2, LONG, LONG);
    assertThat(fromSparse.on(List.of(List.of(huge - 1, 1L)), List.of(7L), List.of(huge, 2L)))
        .isEqualTo(
            Lists.struct(FIELDS, List.of(huge - 1), List.of(List.of(0L, 7L)), List.of(huge, 2L)));
    assertThatThrownBy(
            () -> fromSparse.on(List.of(List.of(1L, 1L)), List.of(7L), List.of(2L, huge)))
        .hasMessageContainingAll("" + huge, "maxRowElements");
  }

  @Test
  void sumsThatCancelAreLeftOutAndLargeIntegersStayExact() {
    Call toSparse =
        Call.of(
            (in, context) -> SlicesToSparse.convert(in.struct(0), context),
            PlainSlices.type(0, LONG, LONG));
    long large = Long.MAX_VALUE - 1;
    assertThat(
            toSparse.on(
                Lists.struct(FIELDS, List.of(0L, 1L, 0L), List.of(5L, large, -5L), List.of(2L))))
        .isEqualTo(Lists.struct(FIELDS, List.of(List.of(1L)), List.of(large), List.of(2L)));
  }

  private static Call fromSparseCall(int rank, Field number, Field integer) {
    return Call.of(
        (in, context) ->
            SlicesFromSparse.convert(in.list(0), in.list(1), in.list(2), rank, context),
        lists(2, integer),
        lists(1, number),
        lists(1, integer));
  }
}
