package io.sparkragged.kernels.testing;

import static io.sparkragged.kernels.testing.Lists.list;
import static io.sparkragged.kernels.testing.Refusal.require;

import io.sparkragged.kernels.Reduction;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;

/** The reference for one row's IndexedSlices. It refuses parts that do not fit together. */
public record PlainSlices(List<Object> indices, List<Object> values, List<Object> denseShape) {
  public static final List<String> FIELDS = List.of("indices", "values", "dense_shape");

  public static Field type(int rank, Field number, Field integer) {
    return Types.struct(
        FIELDS, Types.list(integer), Types.lists(rank + 1, number), Types.list(integer));
  }

  /** Returns a dense shape for slices of the given rank. */
  public static List<Integer> drawShape(Generator random, int rank) {
    return Stream.concat(Stream.of(random.size()), random.shape(rank).stream()).toList();
  }

  /** Returns the three parts, which now and then are bad. */
  public static List<Object> drawParts(Generator random, List<Integer> denseShape, Field number) {
    int count = denseShape.get(0) == 0 && !random.oneIn(5) ? 0 : random.size();
    List<Object> dimensions = longs(denseShape);
    if (random.oneIn(15)) {
      dimensions.set(random.between(0, dimensions.size() - 1), random.oneOf(null, -1L, 2L));
    } else if (random.oneIn(20)) {
      dimensions = random.indices(random.between(0, 3), 3);
    }
    return Lists.of(
        random.indices(random.about(count), denseShape.get(0) - 1),
        random.slices(count, denseShape.subList(1, denseShape.size()), number),
        dimensions);
  }

  /** Returns a struct, which now and then is bad or has a NULL field. */
  public static Object draw(Generator random, List<Integer> denseShape, Field number) {
    List<Object> parts = drawParts(random, denseShape, number);
    return Lists.struct(FIELDS, Lists.map(parts, part -> random.oneIn(40) ? null : part).toArray());
  }

  public static List<Object> longs(List<Integer> integers) {
    return Lists.tabulate(integers.size(), i -> (long) integers.get(i));
  }

  /** Tells whether an argument, or a field of one, is NULL. */
  public static boolean hasNull(List<Object> arguments) {
    return arguments.stream()
        .anyMatch(
            value ->
                value == null || (value instanceof Map<?, ?> struct && struct.containsValue(null)));
  }

  public static PlainSlices checked(Object struct, int rank) {
    return checked(Lists.map(FIELDS, name -> Lists.field(struct, (String) name)), rank);
  }

  public static PlainSlices checked(List<Object> parts, int rank) {
    PlainSlices slices =
        new PlainSlices(list(parts.get(0)), list(parts.get(1)), list(parts.get(2)));
    require(Refusal.naturals(slices.denseShape).size() == rank + 1);
    require(slices.indices.size() == slices.values.size());
    require(Refusal.naturals(slices.indices).stream().allMatch(index -> index < slices.height()));
    slices.values.stream()
        .filter(Objects::nonNull)
        .forEach(slice -> Reductions.requireShape(slice, slices.sliceShape()));
    return slices;
  }

  public int height() {
    return Refusal.natural(denseShape.get(0));
  }

  public List<Integer> sliceShape() {
    return Refusal.naturals(denseShape.subList(1, denseShape.size()));
  }

  public Object struct() {
    return Lists.struct(FIELDS, indices, values, denseShape);
  }

  public PlainSlices map(UnaryOperator<Object> function) {
    return new PlainSlices(indices, list(Reductions.eachNumber(values, function)), denseShape);
  }

  public PlainSlices followedBy(PlainSlices other) {
    require(denseShape.equals(other.denseShape));
    return new PlainSlices(
        Stream.concat(indices.stream(), other.indices.stream()).toList(),
        Stream.concat(values.stream(), other.values.stream()).toList(),
        denseShape);
  }

  /** Returns the slices at an index that are not NULL. */
  public List<Object> at(long index) {
    return IntStream.range(0, indices.size())
        .filter(i -> (Long) indices.get(i) == index && values.get(i) != null)
        .mapToObj(values::get)
        .toList();
  }

  public Object sumAt(long index, Field type) {
    return Reductions.cellByCell(
        zeros(sliceShape()), at(index), numbers -> Reductions.reduce(Reduction.SUM, numbers, type));
  }

  public PlainSlices coalesced(Field type) {
    List<Object> touched =
        indices.stream().distinct().sorted().filter(index -> !at((Long) index).isEmpty()).toList();
    return new PlainSlices(
        touched, Lists.map(touched, index -> sumAt((Long) index, type)), denseShape);
  }

  public static Object zeros(List<Integer> shape) {
    return shape.isEmpty()
        ? (Object) 0L
        : Lists.tabulate(shape.get(0), i -> zeros(shape.subList(1, shape.size())));
  }
}
