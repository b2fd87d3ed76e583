package com.example;

import io.sparkragged.kernels.Keep;
import io.sparkragged.kernels.Padding;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.SegmentReduce;
import io.sparkragged.udf.ArrowBatch;
import io.sparkragged.udf.ArrowUdf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.complex.ListVector;

/** Two vectorized UDFs: one written on Arrow's vectors, and one made of the library's kernels. */
public final class Udfs {
  public static final ArrowUdf RUNNING_SUM =
      ArrowUdf.of("running_sum", "prices array<double>", "array<double>", Udfs::runningSum);

  public static final ArrowUdf RECENT_MEAN =
      ArrowUdf.of(
          "recent_mean",
          "prices array<double>, n int",
          "double",
          batch -> {
            ListVector prices = (ListVector) batch.argument(0);
            try (ListVector recent =
                Padding.truncate(prices, batch.argument(1), Keep.LAST, batch.kernelContext())) {
              return SegmentReduce.wholeRow(recent, Reduction.MEAN, batch.kernelContext());
            }
          });

  private Udfs() {}

  private static FieldVector runningSum(ArrowBatch batch) {
    ListVector rows = (ListVector) batch.argument(0);
    Float8Vector prices = (Float8Vector) rows.getDataVector();
    ListVector result = (ListVector) batch.newResult();
    Float8Vector sums = (Float8Vector) result.getDataVector();
    for (int row = 0; row < batch.rowCount(); row++) {
      if (!rows.isNull(row)) {
        int from = rows.getElementStartIndex(row);
        int length = rows.getElementEndIndex(row) - from;
        int to = result.startNewValue(row);
        double sum = 0;
        for (int i = 0; i < length; i++) {
          sum += prices.isNull(from + i) ? 0 : prices.get(from + i);
          sums.setSafe(to + i, sum);
        }
        result.endValue(row, length);
      }
    }
    result.setValueCount(batch.rowCount());
    return result;
  }
}
