package io.sparkragged.kernels.testing;

import static io.sparkragged.kernels.testing.Lists.list;
import static io.sparkragged.kernels.testing.Lists.map;
import static io.sparkragged.kernels.testing.Refusal.require;

import io.sparkragged.kernels.Reduction;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** The reference for adding one row's numbers or slices. */
public final class Sums {
  private final Field number;
  private final Object zero;

  /** Refuses a row unless its slices are rectangular, equally shaped and without NULL inside. */
  public Sums(List<Object> row, int rank, Field number) {
    this.number = number;
    List<Object> level = row.stream().filter(Objects::nonNull).toList();
    zero = rank == 0 ? (Object) 0L : level.isEmpty() ? null : zeroLike(level.get(0));
    for (int axis = 0; axis < rank; axis++) {
      require(level.stream().map(slice -> list(slice).size()).distinct().count() <= 1);
      level = level.stream().flatMap(slice -> list(slice).stream()).toList();
      require(level.stream().allMatch(Objects::nonNull));
    }
  }

  public static Field resultType(int rank, Field number) {
    return Types.lists(rank, number.getType() instanceof ArrowType.Int ? Types.LONG : number);
  }

  /** Adds some of the row's entries; gives NULL if the row has no slice to take a shape from. */
  public Object of(List<Object> entries) {
    List<Object> terms = entries.stream().filter(Objects::nonNull).toList();
    return zero == null
        ? null
        : Reductions.cellByCell(
            zero,
            terms,
            numbers -> Reductions.reduce(Reduction.SUM, numbers, resultType(0, number)));
  }

  private static Object zeroLike(Object slice) {
    return slice instanceof List ? map(slice, Sums::zeroLike) : (Object) 0L;
  }
}
