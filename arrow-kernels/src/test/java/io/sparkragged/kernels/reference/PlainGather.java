package io.sparkragged.kernels.reference;

import static io.sparkragged.kernels.testing.Lists.list;
import static io.sparkragged.kernels.testing.Refusal.natural;
import static io.sparkragged.kernels.testing.Refusal.require;

import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.PlainSlices;
import java.util.List;

/** The references for gathering and its gradient. */
public final class PlainGather {

  private PlainGather() {}

  public static Object gather(List<Object> row) {
    return row.contains(null)
        ? null
        : Lists.map(row.get(1), index -> entry(list(row.get(0)), natural(index)));
  }

  public static Object gradient(List<Object> row, int rank) {
    return row.contains(null)
        ? null
        : PlainSlices.checked(Lists.of(row.get(1), row.get(0), row.get(2)), rank).struct();
  }

  private static Object entry(List<Object> params, int index) {
    require(index < params.size());
    return params.get(index);
  }
}
