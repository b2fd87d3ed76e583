package io.sparkragged.kernels.reference;

import static io.sparkragged.kernels.testing.Lists.list;
import static io.sparkragged.kernels.testing.PlainSlices.FIELDS;
import static io.sparkragged.kernels.testing.PlainSlices.longs;
import static io.sparkragged.kernels.testing.Reductions.real;
import static io.sparkragged.kernels.testing.Refusal.naturals;
import static io.sparkragged.kernels.testing.Refusal.require;

import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.PlainSlices;
import io.sparkragged.kernels.testing.Reductions;
import io.sparkragged.kernels.testing.Sums;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;

/** The references for converting IndexedSlices; a {@code type} is that of the sums. */
public final class PlainConversions {

  private PlainConversions() {}

  public static Object toDense(PlainSlices slices, Field type) {
    return Lists.tabulate(slices.height(), index -> slices.sumAt(index, type));
  }

  public static Object toSparse(PlainSlices slices, Field type) {
    List<Object> points = new ArrayList<>();
    List<Object> values = new ArrayList<>();
    Object dense = toDense(slices, type);
    collectNonZero(dense, List.of(), points, values);
    return Lists.struct(FIELDS, points, values, slices.denseShape());
  }

  public static Object fromDense(List<Object> row, int rank, Field number) {
    return row.contains(null) ? null : slicesOfDense(list(row.get(0)), rank, number);
  }

  public static Object scatterAdd(List<Object> row, int rank, Field type) {
    return PlainSlices.hasNull(row)
        ? null
        : scattered(list(row.get(0)), PlainSlices.checked(row.get(1), rank), type);
  }

  public static Object fromSparse(List<Object> row, int rank, Field type) {
    return row.contains(null)
        ? null
        : slicesOfSparse(list(row.get(0)), list(row.get(1)), list(row.get(2)), rank, type);
  }

  private static Object slicesOfDense(List<Object> tensor, int rank, Field number) {
    Object shaped = new Sums(tensor, rank, number).of(List.of());
    if (shaped == null && !tensor.isEmpty()) {
      return null;
    }
    List<Integer> shape = new ArrayList<>(List.of(tensor.size()));
    shape.addAll(Reductions.shapeOf(shaped == null ? tensor : shaped, rank));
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
      List<Object> points, List<Object> values, List<Object> denseShape, int rank, Field type) {
    List<Integer> shape = naturals(denseShape);
    require(shape.size() == rank + 1 && points.size() == values.size());
    List<Object> slices = new ArrayList<>();
    for (int i = 0; i < points.size(); i++) {
      require(points.get(i) != null && list(points.get(i)).size() == shape.size());
      List<Integer> point = naturals(points.get(i));
      IntStream.range(0, shape.size()).forEach(axis -> require(point.get(axis) < shape.get(axis)));
      slices.add(values.get(i) == null ? null : oneHot(shape, point, 1, values.get(i)));
    }
    return new PlainSlices(Lists.map(points, point -> list(point).get(0)), slices, denseShape)
        .coalesced(type)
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
