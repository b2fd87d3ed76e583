package io.sparkragged.udf.internal.exec.batch;

import io.sparkragged.bridge.internal.convert.RowBuffer;
import io.sparkragged.bridge.internal.convert.Workspace;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/** Collects rows into batches. */
final class RowSource extends BatchSource {
  private final scala.collection.Iterator<InternalRow> rows;
  private final RowBuffer carriedRows = new RowBuffer();
  private final UnsafeRow carriedRow;
  private final InputFileTracker files = new InputFileTracker();
  private int[] carriedEnds = new int[16];

  /** A row that was read but begins the next batch. It stays valid, as nothing is read after it. */
  private @Nullable InternalRow pending;

  RowSource(
      scala.collection.Iterator<InternalRow> rows, Plan plan, int partition, Workspace workspace) {
    super(plan, partition, workspace);
    this.rows = rows;
    carriedRow = new UnsafeRow(plan.carried().size());
  }

  @Override
  public UnsafeRow carried(int row) {
    return carriedRows.point(carriedRow, row == 0 ? 0 : carriedEnds[row - 1], carriedEnds[row]);
  }

  @Override
  void fill(int maxRows) {
    carriedRows.clear();
    files.beginBatch();
    boolean more = true;
    while (more && count < maxRows && inputBytes() + carriedRows.size() < maxBytes) {
      more = appendNextRow();
    }
    files.endBatch();
  }

  private boolean appendNextRow() {
    InternalRow row;
    InternalRow computed;
    try {
      if (pending == null && !rows.hasNext()) {
        return false;
      }
      row = pending == null ? rows.next() : pending;
      pending = files.isSameFile() ? null : row;
      if (pending != null) {
        return false;
      }
      computed = compute(row);
      carriedRows.append(carry.apply(row));
    } catch (RuntimeException e) {
      failLater(e);
      return false;
    }
    appendComputed(computed);
    for (int input = 0; input < appenders.length; input++) {
      if (ordinals[input] >= 0) {
        appenders[input].append(row, ordinals[input]);
      }
    }
    if (count == carriedEnds.length) {
      carriedEnds = Arrays.copyOf(carriedEnds, 2 * count);
    }
    carriedEnds[count++] = carriedRows.size();
    return true;
  }
}
