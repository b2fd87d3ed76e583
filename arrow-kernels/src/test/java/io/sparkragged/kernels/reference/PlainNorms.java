package io.sparkragged.kernels.reference;

import static io.sparkragged.kernels.testing.Reductions.real;
import static io.sparkragged.kernels.testing.Refusal.require;
import static io.sparkragged.kernels.testing.Types.DOUBLE;

import io.sparkragged.kernels.testing.PlainSlices;
import io.sparkragged.kernels.testing.Reductions;

/** The references for the norm of IndexedSlices, and for clipping to one. */
public final class PlainNorms {

  private PlainNorms() {}

  public static PlainSlices clipped(PlainSlices slices, double limit) {
    require(limit >= 0);
    double norm = normOf(slices);
    return slices
        .coalesced(DOUBLE)
        .map(value -> norm <= limit ? value : (Object) (real(value) / norm * limit));
  }

  public static double normOf(PlainSlices slices) {
    return Math.sqrt(
        Reductions.flatten(slices.coalesced(DOUBLE).values()).stream()
            .mapToDouble(value -> real(value) * real(value))
            .reduce(0, Double::sum));
  }
}
