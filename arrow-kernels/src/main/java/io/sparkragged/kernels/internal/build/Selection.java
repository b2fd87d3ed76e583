package io.sparkragged.kernels.internal.build;

import io.sparkragged.kernels.RaggedException;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;

/**
 * The rows of a batch that a kernel computes. The other rows give NULL, and are never looked at.
 *
 * @param onBadRow is told the reason and the position of each selected row that the kernel refuses.
 *     Unless it throws, that row gives NULL too.
 */
public record Selection(IntPredicate rows, ObjIntConsumer<String> onBadRow) {
  /** Every row, and an error for the first bad one. */
  public static final Selection ALL =
      new Selection(
          row -> true,
          (reason, row) -> {
            throw new RaggedException(reason, row);
          });

  public Selection withRows(IntPredicate selected) {
    return new Selection(selected, onBadRow);
  }

  public Selection withOnBadRow(ObjIntConsumer<String> handler) {
    return new Selection(rows, handler);
  }

  public Selection withNullOnError() {
    return withOnBadRow((reason, row) -> {});
  }
}
