package io.sparkragged.kernels.reference;

import static io.sparkragged.kernels.testing.Lists.list;
import static io.sparkragged.kernels.testing.Lists.map;
import static io.sparkragged.kernels.testing.Refusal.require;

import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Sums;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;

/** The references for filling empty rows and its gradient. */
public final class PlainFill {
  public static final List<String> GRADIENT_FIELDS = List.of("d_values", "d_default");

  private PlainFill() {}

  public static Object gradient(List<Object> row, int rank, Field number) {
    return row.get(0) == null ? null : gradientOf(list(row.get(0)), list(row.get(1)), rank, number);
  }

  public static Object filled(Object value, int depth, Object filler) {
    if (depth == 1) {
      return value == null || list(value).isEmpty() ? Lists.of(filler) : value;
    }
    return value == null ? null : map(value, inner -> filled(inner, depth - 1, filler));
  }

  private static Object gradientOf(
      List<Object> gradient, List<Object> values, int rank, Field number) {
    boolean wasFilled = values == null || values.isEmpty();
    require(gradient.size() == (wasFilled ? 1 : values.size()));
    Sums sums = new Sums(gradient, rank, number);
    return wasFilled
        ? Lists.struct(GRADIENT_FIELDS, List.of(), gradient.get(0))
        : Lists.struct(GRADIENT_FIELDS, gradient, sums.of(List.of()));
  }
}
