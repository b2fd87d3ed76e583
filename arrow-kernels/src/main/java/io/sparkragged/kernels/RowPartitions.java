package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.build.LongBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import org.apache.arrow.vector.complex.ListVector;

/**
 * Describes how each row's own ragged tensor splits its values, in TensorFlow's three ways. A NULL
 * inner list counts as empty. {@link FromRowPartitions} is the way back.
 *
 * <pre>
 * nested [[a, b], [], [c]]   lengths [2, 0, 1]   splits [0, 2, 2, 3]   row ids [0, 0, 2]
 * </pre>
 */
public final class RowPartitions {
  private RowPartitions() {}

  /** Gives the length of each inner list. */
  public static ListVector lengths(ListVector nested, KernelContext context) {
    return describe(
        nested,
        context,
        (lists, from, to, lengths) -> {
          int next = lengths.extend(to - from);
          for (int list = from; list < to; list++) {
            lengths.set(next++, length(lists, list));
          }
        });
  }

  /** Gives 0, and then where each inner list ends among the values. */
  public static ListVector splits(ListVector nested, KernelContext context) {
    return describe(
        nested,
        context,
        (lists, from, to, splits) -> {
          int next = splits.extend(to - from + 1L);
          long end = 0;
          splits.set(next++, end);
          for (int list = from; list < to; list++) {
            end += length(lists, list);
            splits.set(next++, end);
          }
        });
  }

  /** Gives, for each value, the position of its inner list. */
  public static ListVector valueRowIds(ListVector nested, KernelContext context) {
    return describe(
        nested,
        context,
        (lists, from, to, ids) -> {
          long count = 0;
          for (int list = from; list < to; list++) {
            count += length(lists, list);
          }
          int next = ids.extend(count);
          for (int list = from; list < to; list++) {
            for (int left = length(lists, list); left > 0; left--) {
              ids.set(next++, list - from);
            }
          }
        });
  }

  private interface Description {
    void append(Column lists, int from, int to, LongBuilder numbers);
  }

  private static ListVector describe(
      ListVector nested, KernelContext context, Description description) {
    Batch batch = context.batch(nested);
    Column rows = new Column(nested);
    if (rows.depth() < 2) {
      throw new IllegalArgumentException("nested must be lists of lists, not " + rows.field());
    }
    LongBuilder numbers = new LongBuilder(batch);
    return batch.buildLists(
        new ListBuilder(batch, numbers),
        rows::isNull,
        row -> description.append(rows.elements(), rows.start(row), rows.end(row), numbers));
  }

  private static int length(Column lists, int list) {
    return lists.isNull(list) ? 0 : lists.length(list);
  }
}
