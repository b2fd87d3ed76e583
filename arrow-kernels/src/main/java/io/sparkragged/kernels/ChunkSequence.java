package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.CopyBuilder;
import io.sparkragged.kernels.internal.build.Footprint;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;

/** Cuts a long list into chunks, and loses no entry. */
public final class ChunkSequence {
  private ChunkSequence() {}

  /**
   * Gives chunks of {@code size} entries that share {@code overlap} with their neighbours. The one
   * furthest from the anchor may be shorter.
   *
   * <pre>
   * values [a, b, c, d]   size 3   overlap 1   START   gives [[a, b, c], [c, d]]
   * values [a, b, c, d]   size 3   overlap 1   END     gives [[a, b], [b, c, d]]
   * </pre>
   */
  public static ListVector chunks(
      ListVector values,
      FieldVector size,
      FieldVector overlap,
      Anchor anchor,
      KernelContext context) {
    Batch batch = context.batch(values, size, overlap);
    Column rows = new Column(values);
    Column sizes = Column.ofIntegers(size, 0, "size");
    Column overlaps = Column.ofIntegers(overlap, 0, "overlap");
    CopyBuilder entries = new CopyBuilder(batch, rows.elements());
    ListBuilder chunks = new ListBuilder(batch, entries);
    return batch.buildLists(
        new ListBuilder(batch, chunks),
        row -> rows.isNull(row) || sizes.isNull(row) || overlaps.isNull(row),
        row -> {
          long width = sizes.integer(row);
          long shared = overlaps.integer(row);
          Checks.overlap(width, shared);
          int length = rows.length(row);
          if (length == 0) {
            return;
          }
          long step = width - shared;
          long steps = length <= width ? 0 : (length - width + step - 1) / step;
          batch.checkElements(length + steps * shared);
          batch.checkRoom(steps + 1, Footprint.LIST_BYTES);
          // Measured from the end, the first chunk begins before the list does.
          long origin = anchor == Anchor.START ? 0 : length - width - steps * step;
          for (long chunk = 0; chunk <= steps; chunk++) {
            long from = origin + chunk * step;
            entries.append(
                rows.start(row) + (int) Math.max(0, from),
                rows.start(row) + (int) Math.min(length, from + width));
            chunks.endList();
          }
        });
  }
}
