package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.reduce.SegmentIds;
import io.sparkragged.kernels.internal.reduce.SegmentReducer;
import io.sparkragged.kernels.internal.reduce.Slices;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.jspecify.annotations.Nullable;

/**
 * Reduces the segments of each row: TensorFlow's {@code segment_*} and {@code unsorted_segment_*},
 * and Caffe2's {@code Lengths*}.
 *
 * <p>Entries are numbers or equally shaped slices, and NULL entries are skipped. An empty segment
 * gives 0, or 1 for a product; it gives NULL if the row has no slice to take a shape from.
 */
public final class SegmentReduce {
  private SegmentReduce() {}

  /**
   * Reduces the entries that share an id, for each id up to the largest. A negative id drops its
   * entry.
   *
   * <pre>
   * data [1, 2, 4, 8]   segmentIds [2, 0, 2, -1]   SUM   gives [2, 0, 5]
   * </pre>
   */
  public static ListVector byIds(
      ListVector data, ListVector segmentIds, Reduction reduction, KernelContext context) {
    return byIds(context.batch(data, segmentIds), data, segmentIds, null, reduction);
  }

  /**
   * Reduces the entries that share an id to {@code segmentCount} entries.
   *
   * <pre>
   * data [1, 2, 4]   segmentIds [1, 0, 1]   segmentCount 3   SUM   gives [2, 5, 0]
   * </pre>
   */
  public static ListVector byIds(
      ListVector data,
      ListVector segmentIds,
      FieldVector segmentCount,
      Reduction reduction,
      KernelContext context) {
    Batch batch = context.batch(data, segmentIds, segmentCount);
    Column counts = Column.ofIntegers(segmentCount, 0, "segmentCount");
    return byIds(batch, data, segmentIds, counts, reduction);
  }

  /**
   * Reduces consecutive runs, which must cover the row.
   *
   * <pre>
   * data [1, 2, 4]   lengths [2, 0, 1]   SUM   gives [3, 0, 4]
   * </pre>
   */
  public static ListVector byLengths(
      ListVector data, ListVector lengths, Reduction reduction, KernelContext context) {
    Batch batch = context.batch(data, lengths);
    Column rows = new Column(data);
    Column runs = Column.ofIntegers(lengths, 1, "lengths");
    SegmentReducer reducer = new SegmentReducer(batch, new Slices("data", rows), reduction);
    return batch.buildLists(
        new ListBuilder(batch, reducer.output()),
        row -> rows.isNull(row) || runs.isNull(row),
        row -> reducer.reduceRuns(row, runs));
  }

  /**
   * Reduces each row to one entry.
   *
   * <pre>
   * values [[1, 2], [3, 6]]   MEAN   gives [2, 4]
   * </pre>
   */
  public static FieldVector wholeRow(
      ListVector values, Reduction reduction, KernelContext context) {
    Batch batch = context.batch(values);
    Column rows = new Column(values);
    SegmentReducer reducer = new SegmentReducer(batch, new Slices("values", rows), reduction);
    return batch.build(reducer.output(), rows::isNull, reducer::reduceAll);
  }

  private static ListVector byIds(
      Batch batch,
      ListVector data,
      ListVector segmentIds,
      @Nullable Column counts,
      Reduction reduction) {
    Column rows = new Column(data);
    Column idLists = Column.ofIntegers(segmentIds, 1, "segmentIds");
    SegmentIds ids = new SegmentIds();
    SegmentReducer reducer = new SegmentReducer(batch, new Slices("data", rows), reduction);
    return batch.buildLists(
        new ListBuilder(batch, reducer.output()),
        row -> rows.isNull(row) || idLists.isNull(row) || (counts != null && counts.isNull(row)),
        row -> {
          Checks.sameCount("data", rows.length(row), "segment_ids", idLists.length(row));
          long segments = ids.read(idLists, row);
          if (counts != null) {
            segments = Checks.notNegative("num_segments", counts.integer(row));
            ids.checkBelow("num_segments", segments);
          }
          reducer.reduceByIds(row, segments, ids);
        });
  }
}
