package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.kernels.internal.Times;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.CopyBuilder;
import io.sparkragged.kernels.internal.build.Footprint;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.build.LongBuilder;
import io.sparkragged.kernels.internal.build.StructBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.jspecify.annotations.Nullable;

/** Turns a sequence into the examples on which a model learns to predict its next entry. */
public final class NextItemExamples {
  private static final List<String> FIELDS = List.of("position", "history", "target");

  private final Batch batch;
  private final Column rows;
  private final @Nullable Times times;
  private final LongBuilder positions;
  private final CopyBuilder earlierEntries;
  private final ListBuilder histories;
  private final CopyBuilder targets;
  private final StructBuilder examples;

  /** For each position of the row at hand, how many entries are earlier. */
  private int[] earlierCounts = {};

  private NextItemExamples(Batch batch, Column rows, @Nullable Times times) {
    this.batch = batch;
    this.rows = rows;
    this.times = times;
    positions = new LongBuilder(batch);
    earlierEntries = new CopyBuilder(batch, rows.elements());
    histories = new ListBuilder(batch, earlierEntries);
    targets = new CopyBuilder(batch, rows.elements());
    examples = new StructBuilder(batch, FIELDS, positions, histories, targets);
  }

  /**
   * Gives, for each entry that has at least {@code minLength} earlier ones, a struct of its {@code
   * position}, the last {@code maxLength} of those as {@code history}, and itself as {@code
   * target}.
   *
   * <pre>
   * values [a, b, c]                     gives [(1, [a], b), (2, [a, b], c)]
   * values [a, b, c]   times [1, 2, 2]   gives [(1, [a], b), (2, [a], c)]
   * </pre>
   *
   * @param times numbers, dates in days or timestamps in microseconds, which must not descend. With
   *     them, an entry is earlier only if its time is
   * @param last how many examples to keep, from the end; all if it is null
   */
  public static ListVector examples(
      ListVector values,
      FieldVector maxLength,
      FieldVector minLength,
      @Nullable ListVector times,
      @Nullable FieldVector last,
      KernelContext context) {
    Batch batch = context.batch(values, maxLength, minLength, times, last);
    Column rows = new Column(values);
    Column most = Column.ofIntegers(maxLength, 0, "maxLength");
    Column least = Column.ofIntegers(minLength, 0, "minLength");
    Times moments = times == null ? null : new Times(times);
    Column kept = last == null ? null : Column.ofIntegers(last, 0, "last");
    NextItemExamples result = new NextItemExamples(batch, rows, moments);
    return batch.buildLists(
        new ListBuilder(batch, result.examples),
        row ->
            rows.isNull(row)
                || most.isNull(row)
                || least.isNull(row)
                || (moments != null && moments.isNull(row))
                || (kept != null && kept.isNull(row)),
        row ->
            result.append(
                row,
                Checks.notNegative("max_length", most.integer(row)),
                Checks.notNegative("min_length", least.integer(row)),
                kept == null ? Long.MAX_VALUE : Checks.notNegative("last", kept.integer(row))));
  }

  private void append(int row, long maxLength, long minLength, long last) {
    int size = rows.length(row);
    int firstTime = times == null ? 0 : times.check(row, size);
    if (earlierCounts.length < size) {
      earlierCounts = new int[size];
    }
    int[] earlier = earlierCounts;
    for (int position = 0; position < size; position++) {
      earlier[position] = followsAll(firstTime, position) ? position : earlier[position - 1];
    }
    int first = size;
    long total = 0;
    while (first > 0 && size - first < last && earlier[first - 1] >= minLength) {
      total += Math.min(earlier[--first], maxLength);
    }
    batch.checkElements(total);
    batch.checkRoom(size - first, Footprint.LIST_BYTES);

    int start = rows.start(row);
    int next = positions.extend(size - first);
    targets.append(start + first, start + size);
    for (int position = first; position < size; position++) {
      positions.set(next++, position);
      earlierEntries.append(
          start + (int) Math.max(0, earlier[position] - maxLength), start + earlier[position]);
      histories.endList();
      examples.endStruct();
    }
  }

  /** Tells whether all the entries before a position are earlier, or some share its time. */
  private boolean followsAll(int firstTime, int position) {
    return times == null
        || position == 0
        || times.isBefore(firstTime + position - 1, firstTime + position);
  }
}
