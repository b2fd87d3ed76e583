package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.CopyBuilder;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.reduce.SegmentReducer;
import io.sparkragged.kernels.internal.reduce.Slices;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;

/** Caffe2's {@code LengthsTile} and its gradient. */
public final class LengthsTile {
  private LengthsTile() {}

  /**
   * Repeats each entry of a row as often as the matching length says.
   *
   * <pre>
   * data [a, b, c]   lengths [0, 1, 3]   gives [b, c, c, c]
   * </pre>
   */
  public static ListVector tile(ListVector data, ListVector lengths, KernelContext context) {
    Batch batch = context.batch(data, lengths);
    Column rows = new Column(data);
    Column counts = Column.ofIntegers(lengths, 1, "lengths");
    CopyBuilder entries = new CopyBuilder(batch, rows.elements());
    ListBuilder result = new ListBuilder(batch, entries);
    return batch.buildLists(
        result,
        row -> rows.isNull(row) || counts.isNull(row),
        row -> {
          Checks.sameCount("data", rows.length(row), "lengths", counts.length(row));
          long total = Checks.sumOfLengths("lengths", counts, row);
          entries.appendTiled(
              rows.start(row), rows.end(row), counts.elements(), counts.start(row), total);
        });
  }

  /**
   * Makes a list of copies of each row, whatever its type.
   *
   * <pre>
   * data [a, b]   count 2   gives [[a, b], [a, b]]
   * </pre>
   */
  public static ListVector repeat(FieldVector data, FieldVector count, KernelContext context) {
    Batch batch = context.batch(data, count);
    Column rows = new Column(data);
    Column counts = Column.ofIntegers(count, 0, "count");
    CopyBuilder copies = new CopyBuilder(batch, rows);
    return batch.buildLists(
        new ListBuilder(batch, copies),
        row -> rows.isNull(row) || counts.isNull(row),
        row -> copies.appendRepeated(row, Checks.notNegative("lengths", counts.integer(row))));
  }

  /**
   * The gradient of {@link #tile}: the sum of each run.
   *
   * <pre>
   * gradient [1, 2, 3, 4]   lengths [0, 1, 3]   gives [0, 1, 9]
   * </pre>
   */
  public static ListVector tileGradient(
      ListVector gradient, ListVector lengths, KernelContext context) {
    Batch batch = context.batch(gradient, lengths);
    Column rows = new Column(gradient);
    Column counts = Column.ofIntegers(lengths, 1, "lengths");
    SegmentReducer sums = new SegmentReducer(batch, new Slices("grad", rows), Reduction.SUM);
    return batch.buildLists(
        new ListBuilder(batch, sums.output()),
        row -> rows.isNull(row) || counts.isNull(row),
        row -> sums.reduceRuns(row, counts));
  }

  /**
   * The gradient of {@link #repeat}: the sum of the row, which must have {@code count} entries.
   *
   * <pre>
   * gradient [[1, 2], [10, 20]]   count 2   gives [11, 22]
   * </pre>
   */
  public static FieldVector repeatGradient(
      ListVector gradient, FieldVector count, KernelContext context) {
    Batch batch = context.batch(gradient, count);
    Column rows = new Column(gradient);
    Column counts = Column.ofIntegers(count, 0, "count");
    SegmentReducer sums = new SegmentReducer(batch, new Slices("grad", rows), Reduction.SUM);
    return batch.build(
        sums.output(),
        row -> rows.isNull(row) || counts.isNull(row),
        row -> {
          if (counts.integer(row) != rows.length(row)) {
            throw new BadRow(
                "grad has " + rows.length(row) + " entries but lengths is " + counts.integer(row));
          }
          sums.reduceAll(row);
        });
  }
}
