package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.CopyBuilder;
import io.sparkragged.kernels.internal.build.Footprint;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import java.util.function.IntPredicate;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;

/** Splits each row's values into lists, as {@linkplain RowPartitions a row partition} says. */
public final class FromRowPartitions {
  private FromRowPartitions() {}

  /**
   * Splits by lengths, which must add up to the number of values.
   *
   * <pre>
   * values [a, b, c]   lengths [2, 0, 1]   gives [[a, b], [], [c]]
   * </pre>
   */
  public static ListVector fromLengths(
      ListVector values, ListVector lengths, KernelContext context) {
    Splitter splitter = new Splitter(context.batch(values, lengths), new Column(values));
    Column partitions = Column.ofIntegers(lengths, 1, "lengths");
    return splitter.build(
        partitions::isNull,
        (row, size) -> {
          Checks.lengthsCover("values", size, partitions, row);
          splitter.expect(partitions.length(row));
          long end = 0;
          for (int i = partitions.start(row); i < partitions.end(row); i++) {
            end += partitions.elements().integer(i);
            splitter.endListAt(end);
          }
        });
  }

  /**
   * Splits at positions, which must rise from 0 to the number of values.
   *
   * <pre>
   * values [a, b, c]   splits [0, 2, 2, 3]   gives [[a, b], [], [c]]
   * </pre>
   */
  public static ListVector fromSplits(ListVector values, ListVector splits, KernelContext context) {
    Splitter splitter = new Splitter(context.batch(values, splits), new Column(values));
    Column partitions = Column.ofIntegers(splits, 1, "splits");
    return splitter.build(
        partitions::isNull,
        (row, size) -> {
          checkSplits(partitions, row, size);
          splitter.expect(partitions.length(row) - 1L);
          for (int i = partitions.start(row) + 1; i < partitions.end(row); i++) {
            splitter.endListAt(partitions.elements().integer(i));
          }
        });
  }

  /**
   * Splits into {@code height} lists by each value's row id. The ids must not descend.
   *
   * <pre>
   * values [a, b, c]   rowIds [0, 0, 2]   height 4   gives [[a, b], [], [c], []]
   * </pre>
   */
  public static ListVector fromValueRowIds(
      ListVector values, ListVector rowIds, FieldVector height, KernelContext context) {
    Splitter splitter = new Splitter(context.batch(values, rowIds, height), new Column(values));
    Column ids = Column.ofIntegers(rowIds, 1, "rowIds");
    Column heights = Column.ofIntegers(height, 0, "height");
    return splitter.build(
        row -> ids.isNull(row) || heights.isNull(row),
        (row, size) -> {
          long lists = Checks.notNegative("nrows", heights.integer(row));
          Checks.sameCount("values", size, "rowids", ids.length(row));
          Checks.indices("rowids", ids, row, "nrows", lists);
          checkAscending("rowids", ids, row);
          splitter.expect(lists);
          int end = 0;
          for (long list = 0; list < lists; list++) {
            while (end < size && ids.elements().integer(ids.start(row) + end) == list) {
              end++;
            }
            splitter.endListAt(end);
          }
        });
  }

  private static void checkSplits(Column splits, int row, int size) {
    if (splits.length(row) == 0) {
      throw new BadRow("splits has 0 entries but needs at least 1");
    }
    Checks.noNulls("splits", splits, row);
    long first = splits.elements().integer(splits.start(row));
    if (first != 0) {
      throw new BadRow("splits[0] is " + first + " but must be 0");
    }
    checkAscending("splits", splits, row);
    long last = splits.elements().integer(splits.end(row) - 1);
    if (last != size) {
      throw new BadRow("splits end at " + last + " but values has " + size + " entries");
    }
  }

  private static void checkAscending(String name, Column lists, int row) {
    int from = lists.start(row);
    for (int i = from + 1; i < lists.end(row); i++) {
      long previous = lists.elements().integer(i - 1);
      long current = lists.elements().integer(i);
      if (current < previous) {
        throw new BadRow(
            name
                + "["
                + (i - from)
                + "] is "
                + current
                + " but must be at least "
                + previous
                + ", the entry before it");
      }
    }
  }

  private interface Partition {
    void split(int row, int valueCount);
  }

  /** Takes each row's values whole, and lets a partition say where the inner lists end. */
  private static final class Splitter {
    private final Batch batch;
    private final Column rows;
    private final CopyBuilder entries;
    private final ListBuilder lists;

    Splitter(Batch batch, Column rows) {
      this.batch = batch;
      this.rows = rows;
      entries = new CopyBuilder(batch, rows.elements());
      lists = new ListBuilder(batch, entries);
    }

    ListVector build(IntPredicate partitionIsNull, Partition partition) {
      return batch.buildLists(
          new ListBuilder(batch, lists),
          row -> rows.isNull(row) || partitionIsNull.test(row),
          row -> {
            partition.split(row, rows.length(row));
            entries.append(rows.start(row), rows.end(row));
          });
    }

    void expect(long listCount) {
      batch.checkRoom(listCount, Footprint.LIST_BYTES);
    }

    /** {@code end} counts from the row's first value. */
    void endListAt(long end) {
      lists.endListAt(entries.size() + end);
    }
  }
}
