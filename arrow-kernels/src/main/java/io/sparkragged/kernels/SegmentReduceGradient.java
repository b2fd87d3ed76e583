package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.reduce.GradientSpreader;
import io.sparkragged.kernels.internal.reduce.SegmentIds;
import io.sparkragged.kernels.internal.reduce.Slices;
import java.util.function.ObjIntConsumer;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;

/**
 * The gradients of {@link SegmentReduce} with respect to its data, whose shape they have.
 *
 * <p>Ties of a minimum or maximum share equally, and if it is NaN, so are all its entries'
 * gradients. A dropped entry gets 0. An entry gets NULL if it or its segment's gradient is NULL.
 * Integer gradients give {@code bigint} for a sum and doubles otherwise.
 */
public final class SegmentReduceGradient {
  private SegmentReduceGradient() {}

  /**
   * The gradient of {@code SegmentReduce.byIds}.
   *
   * <pre>
   * gradient [6, 1]   data [5, 3, 5, 9]   segmentIds [0, 0, 0, -1]   MAX   gives [3, 0, 3, 0]
   * </pre>
   */
  public static ListVector byIds(
      ListVector gradient,
      ListVector data,
      ListVector segmentIds,
      Reduction reduction,
      KernelContext context) {
    Batch batch = context.batch(gradient, data, segmentIds);
    Column gradients = new Column(gradient);
    Column rows = new Column(data);
    Column idLists = Column.ofIntegers(segmentIds, 1, "segmentIds");
    return spread(
        batch,
        gradients,
        rows,
        idLists,
        reduction,
        (ids, row) -> {
          Checks.sameCount("data", rows.length(row), "segment_ids", idLists.length(row));
          ids.read(idLists, row);
          ids.checkBelow("the size of grad", gradients.length(row));
        });
  }

  /**
   * The gradient of {@link SegmentReduce#byLengths}.
   *
   * <pre>
   * gradient [6, 1]   data [5, 3, 9]   lengths [2, 1]   MEAN   gives [3, 3, 1]
   * </pre>
   */
  public static ListVector byLengths(
      ListVector gradient,
      ListVector data,
      ListVector lengths,
      Reduction reduction,
      KernelContext context) {
    Batch batch = context.batch(gradient, data, lengths);
    Column gradients = new Column(gradient);
    Column rows = new Column(data);
    Column runs = Column.ofIntegers(lengths, 1, "lengths");
    return spread(
        batch,
        gradients,
        rows,
        runs,
        reduction,
        (ids, row) -> {
          Checks.lengthsCover("data", rows.length(row), runs, row);
          Checks.sameCount("grad", gradients.length(row), "lengths", runs.length(row));
          ids.setToRuns(runs, row, rows.length(row));
        });
  }

  /**
   * The gradient of {@link SegmentReduce#wholeRow}.
   *
   * <pre>
   * gradient 1   values [2, 0, 5]   PROD   gives [0, 10, 0]
   * </pre>
   */
  public static ListVector wholeRow(
      FieldVector gradient, ListVector values, Reduction reduction, KernelContext context) {
    Batch batch = context.batch(gradient, values);
    Column gradients = new Column(gradient);
    Column rows = new Column(values);
    SegmentIds ids = new SegmentIds();
    GradientSpreader spreader =
        new GradientSpreader(
            batch, Slices.ofEachRow("grad", gradients), new Slices("values", rows), reduction);
    return batch.buildLists(
        new ListBuilder(batch, spreader.output()),
        row -> gradients.isNull(row) || rows.isNull(row),
        row -> {
          ids.setToOneSegment(rows.length(row));
          spreader.spread(row, row, 1, ids);
        });
  }

  /** {@code readSegments} checks a row, and sets the ids to the segment of each of its entries. */
  private static ListVector spread(
      Batch batch,
      Column gradients,
      Column rows,
      Column segments,
      Reduction reduction,
      ObjIntConsumer<SegmentIds> readSegments) {
    SegmentIds ids = new SegmentIds();
    GradientSpreader spreader =
        new GradientSpreader(
            batch, new Slices("grad", gradients), new Slices("data", rows), reduction);
    return batch.buildLists(
        new ListBuilder(batch, spreader.output()),
        row -> gradients.isNull(row) || rows.isNull(row) || segments.isNull(row),
        row -> {
          readSegments.accept(ids, row);
          spreader.spread(row, gradients.start(row), gradients.length(row), ids);
        });
  }
}
