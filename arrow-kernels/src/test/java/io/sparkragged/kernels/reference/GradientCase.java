package io.sparkragged.kernels.reference;

import static io.sparkragged.kernels.testing.Lists.list;
import static io.sparkragged.kernels.testing.Reductions.real;
import static io.sparkragged.kernels.testing.Refusal.require;
import static io.sparkragged.kernels.testing.Types.DOUBLE;

import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Reductions;
import io.sparkragged.kernels.testing.Sums;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.arrow.vector.types.pojo.Field;

/** One choice of reduction and types, with the reference for its gradient. */
public record GradientCase(Reduction op, int rank, Field gradient, Field number) {
  public static GradientCase of(Generator random) {
    return new GradientCase(
        random.oneOf(Reduction.values()),
        random.between(0, 2),
        random.numberType(),
        random.numberType());
  }

  public Field resultNumber() {
    return op == Reduction.SUM ? Sums.resultType(0, gradient) : Reductions.scaledType(gradient);
  }

  /** Returns a gradient and data. Some data is drawn from few numbers, for ties and zeros. */
  public List<Object> draw(Generator random, int segments, int size) {
    List<Integer> shape = random.shape(rank);
    List<Object> data = random.slices(size, shape, number);
    return Lists.of(
        random.slices(segments, random.oneIn(15) ? random.shape(rank) : shape, gradient),
        random.oneIn(2)
            ? data
            : Reductions.eachNumber(
                data, any -> Reductions.convert((long) random.between(-1, 2), number)));
  }

  public Object byIds(List<Object> row) {
    return row.contains(null)
        ? null
        : reference(list(row.get(0)), list(row.get(1)), list(row.get(2)));
  }

  public Object byLengths(List<Object> row) {
    if (row.contains(null)) {
      return null;
    }
    require(list(row.get(0)).size() == list(row.get(2)).size());
    return reference(list(row.get(0)), list(row.get(1)), Segmentation.idsOfRuns(row.get(2)));
  }

  public Object wholeRow(List<Object> row) {
    return row.contains(null)
        ? null
        : reference(Lists.of(row.get(0)), list(row.get(1)), Segmentation.oneSegment(row.get(1)));
  }

  private List<Object> reference(List<Object> gradients, List<Object> data, List<Object> ids) {
    Segmentation.requireIds(data, ids, gradients.size());
    Object shaped = new Sums(data, rank, number).of(List.of());
    if (shaped != null) {
      gradients.stream()
          .filter(Objects::nonNull)
          .forEach(slice -> Reductions.requireShape(slice, Reductions.shapeOf(shaped, rank)));
    }
    return Lists.tabulate(data.size(), position -> entry(gradients, data, ids, position));
  }

  private Object entry(List<Object> gradients, List<Object> data, List<Object> ids, int position) {
    long segment = (Long) ids.get(position);
    if (segment < 0) {
      return Reductions.eachNumber(
          data.get(position), any -> Reductions.convert(0L, resultNumber()));
    } else if (data.get(position) == null || gradients.get((int) segment) == null) {
      return null;
    }
    List<Integer> members = Segmentation.members(data, ids, segment);
    List<Object> slices = new ArrayList<>(members.stream().map(data::get).toList());
    slices.add(gradients.get((int) segment));
    return Reductions.cellByCell(
        data.get(position),
        slices,
        cells ->
            cell(
                cells.get(members.size()),
                cells.subList(0, members.size()),
                members.indexOf(position)));
  }

  private Object cell(Object incoming, List<Object> numbers, int own) {
    Object result =
        switch (op) {
          case SUM -> incoming;
          case MEAN -> real(incoming) / numbers.size();
          case SQRT_N -> real(incoming) / Math.sqrt(numbers.size());
          case PROD -> timesOthers(real(incoming), numbers, own);
          case MIN, MAX -> share(real(incoming), numbers, own);
        };
    return Reductions.convert(result, resultNumber());
  }

  /** The order of the factors is the kernel's, so that the rounding is too. */
  private static double timesOthers(double incoming, List<Object> numbers, int own) {
    for (int i = numbers.size() - 1; i > own; i--) {
      incoming *= real(numbers.get(i));
    }
    return real(Reductions.reduce(Reduction.PROD, numbers.subList(0, own), DOUBLE)) * incoming;
  }

  private double share(double incoming, List<Object> numbers, int own) {
    Object extreme = Reductions.reduce(op, numbers, number);
    if (Double.isNaN(real(extreme))) {
      return Double.NaN;
    }
    Predicate<Object> ties =
        value -> value instanceof Long ? value.equals(extreme) : real(value) == real(extreme);
    return ties.test(numbers.get(own)) ? incoming / numbers.stream().filter(ties).count() : 0;
  }
}
