package io.sparkragged.kernels;

import static io.sparkragged.kernels.testing.Lists.list;
import static io.sparkragged.kernels.testing.PlainSlices.FIELDS;
import static io.sparkragged.kernels.testing.PlainSlices.longs;
import static io.sparkragged.kernels.testing.Reductions.real;
import static io.sparkragged.kernels.testing.Refusal.naturals;
import static io.sparkragged.kernels.testing.Refusal.require;
import static io.sparkragged.kernels.testing.Types.LONG;
import static io.sparkragged.kernels.testing.Types.lists;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.KernelHarness;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.PlainSlices;
import io.sparkragged.kernels.testing.Reductions;
import io.sparkragged.kernels.testing.Specification;
import io.sparkragged.kernels.testing.Sums;
import io.sparkragged.kernels.testing.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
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
              slices -> Lists.tabulate(slices.height(), index -> slices.sumAt(index, of.sum())));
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
              row -> row.contains(null) ? null : slicesOfDense(list(row.get(0)), of));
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
              row ->
                  PlainSlices.hasNull(row)
                      ? null
                      : scattered(
                          list(row.get(0)),
                          PlainSlices.checked(row.get(1), of.rank()),
                          of.plus(dense)));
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
              slices -> {
                List<Object> points = new ArrayList<>();
                List<Object> values = new ArrayList<>();
                Object dense =
                    Lists.tabulate(slices.height(), index -> slices.sumAt(index, of.sum()));
                collectNonZero(dense, List.of(), points, values);
                return Lists.struct(FIELDS, points, values, slices.denseShape());
              });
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
              row ->
                  row.contains(null)
                      ? null
                      : slicesOfSparse(list(row.get(0)), list(row.get(1)), list(row.get(2)), of));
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

  private static Object slicesOfDense(List<Object> tensor, SlicesCase of) {
    Object shaped = new Sums(tensor, of.rank(), of.number()).of(List.of());
    if (shaped == null && !tensor.isEmpty()) {
      return null;
    }
    List<Integer> shape = new ArrayList<>(List.of(tensor.size()));
    shape.addAll(Reductions.shapeOf(shaped == null ? tensor : shaped, of.rank()));
    List<Integer> kept =
        IntStream.range(0, tensor.size())
            .filter(
                i ->
                    Reductions.flatten(tensor.get(i)).stream()
                        .anyMatch(value -> value != null && real(value) != 0))
            .boxed()
            .toList();
    return Lists.struct(FIELDS, longs(kept), kept.stream().map(tensor::get).toList(), longs(shape));
  }

  private static Object scattered(List<Object> params, PlainSlices slices, Field type) {
    require(params.size() == slices.height());
    return Lists.tabulate(
        params.size(),
        index -> {
          Object start =
              params.get(index) == null
                  ? PlainSlices.zeros(slices.sliceShape())
                  : params.get(index);
          Reductions.requireShape(start, slices.sliceShape());
          List<Object> terms = Stream.concat(Stream.of(start), slices.at(index).stream()).toList();
          // A sum from 0.0 would lose the sign of a zero to which only -0.0, or nothing, is added.
          return Reductions.cellByCell(
              start,
              terms,
              numbers ->
                  Reductions.isInteger(type)
                      ? Reductions.reduce(Reduction.SUM, numbers, type)
                      : Reductions.round(
                          numbers.stream().mapToDouble(Reductions::real).reduce(-0.0, Double::sum),
                          type));
        });
  }

  private static void collectNonZero(
      Object tensor, List<Integer> at, List<Object> points, List<Object> values) {
    if (tensor instanceof List<?> parts) {
      for (int i = 0; i < parts.size(); i++) {
        collectNonZero(
            parts.get(i), Stream.concat(at.stream(), Stream.of(i)).toList(), points, values);
      }
    } else if (real(tensor) != 0) {
      points.add(longs(at));
      values.add(tensor);
    }
  }

  /** Makes each point a slice of its own, and coalesces those. */
  private static Object slicesOfSparse(
      List<Object> points, List<Object> values, List<Object> denseShape, SlicesCase of) {
    List<Integer> shape = naturals(denseShape);
    require(shape.size() == of.rank() + 1 && points.size() == values.size());
    List<Object> slices = new ArrayList<>();
    for (int i = 0; i < points.size(); i++) {
      require(points.get(i) != null && list(points.get(i)).size() == shape.size());
      List<Integer> point = naturals(points.get(i));
      IntStream.range(0, shape.size()).forEach(axis -> require(point.get(axis) < shape.get(axis)));
      slices.add(values.get(i) == null ? null : oneHot(shape, point, 1, values.get(i)));
    }
    return new PlainSlices(Lists.map(points, point -> list(point).get(0)), slices, denseShape)
        .coalesced(of.sum())
        .struct();
  }

  private static Object oneHot(List<Integer> shape, List<Integer> point, int axis, Object value) {
    return axis == shape.size()
        ? value
        : Lists.tabulate(
            shape.get(axis),
            i -> oneHot(shape, point, axis + 1, i == point.get(axis) ? value : (Object) 0L));
  }
}
