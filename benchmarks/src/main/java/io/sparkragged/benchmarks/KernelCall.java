package io.sparkragged.benchmarks;

import io.sparkragged.kernels.FillEmptyRows;
import io.sparkragged.kernels.KernelContext;
import io.sparkragged.kernels.LengthsTile;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.ReverseSequence;
import io.sparkragged.kernels.SegmentReduce;
import java.util.Locale;
import org.apache.arrow.vector.complex.ListVector;

/** The kernels that are measured. Public because JMH's generated code names it. */
public enum KernelCall {
  REVERSE("ReverseSequence.reverse"),
  FILL("FillEmptyRows.fill"),
  TILE("LengthsTile.tile"),
  SEGMENT_SUM("SegmentReduce.byIds");

  final String spelling;

  KernelCall(String spelling) {
    this.spelling = spelling;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  ListVector apply(KernelInput input, KernelContext context) {
    return switch (this) {
      case REVERSE -> ReverseSequence.reverse(input.items, input.length, 1, context);
      case FILL -> FillEmptyRows.fill(input.items, input.zeros, context);
      case TILE -> LengthsTile.tile(input.items, input.counts, context);
      case SEGMENT_SUM ->
          SegmentReduce.byIds(
              input.slices, input.segmentIds, input.segmentCount, Reduction.SUM, context);
    };
  }
}
