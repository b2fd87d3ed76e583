package io.sparkragged.udf.internal.exec.aggregate;

import io.sparkragged.kernels.internal.aggregate.GroupedAccumulator;
import io.sparkragged.kernels.internal.memory.Bits;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Layout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds the group of each row of a batch, and adds the row to it. */
final class BatchGrouper {
  /** Few enough keys that what is fetched ahead for them stays in the cache. */
  private static final int CHUNK = 512;

  private final AggregateTask plan;
  private final RowWriter keys;
  private final int[] chunk = new int[CHUNK];
  private final int[] keyEnds = new int[CHUNK + 1];
  private final int[] hashes = new int[CHUNK];
  private int[] groupOfRow = {};

  BatchGrouper(AggregateTask plan) {
    this.plan = plan;
    keys = new RowWriter(plan.keyTypes());
  }

  void addAll(Column[] batch, Groups groups) {
    add(batch, null, 0, batch[0].size(), groups);
  }

  /** Adds the rows that {@code rows} lists from {@code from} up to {@code to}. */
  void add(Column[] batch, int @Nullable [] rows, int from, int to, Groups groups) {
    int size = batch[0].size();
    if (size > groupOfRow.length) {
      groupOfRow = new int[size];
    }
    if (rows != null) {
      Arrays.fill(groupOfRow, 0, size, GroupedAccumulator.NO_GROUP);
    }
    for (int start = from; start < to; start += CHUNK) {
      int count = Math.min(CHUNK, to - start);
      for (int i = 0; i < count; i++) {
        chunk[i] = rows == null ? start + i : rows[start + i];
      }
      if (keyIsNumber(batch)) {
        findNumbers(batch, count, groups);
      } else {
        findRows(batch, count, groups.keys);
      }
    }
    groups.ensureGroups();
    int first = plan.keys().size();
    for (int i = 0; i < groups.accumulators.length; i++) {
      AggregateTask.Aggregate aggregate = plan.aggregates().get(i);
      int end = first + aggregate.columns().size();
      if (aggregate.isFiltered()) {
        groups.accumulators[i].add(
            Arrays.copyOfRange(batch, first, end - 1), admit(batch[end - 1]));
      } else {
        groups.accumulators[i].add(Arrays.copyOfRange(batch, first, end), groupOfRow);
      }
      first = end;
    }
  }

  private boolean keyIsNumber(Column[] batch) {
    return plan.keys().size() == 1
        && batch[0].layout() == Layout.FIXED_WIDTH
        && batch[0].width() <= Long.BYTES;
  }

  private void findNumbers(Column[] batch, int count, Groups groups) {
    Column key = batch[0];
    int unknown = 0;
    for (int i = 0; i < count; i++) {
      int row = chunk[i];
      groupOfRow[row] =
          key.isNull(row) ? NumberKeys.UNKNOWN : groups.numberKeys.groupOf(key.integer(row));
      chunk[unknown] = row;
      unknown += groupOfRow[row] == NumberKeys.UNKNOWN ? 1 : 0;
    }
    findRows(batch, unknown, groups.keys);
    for (int i = 0; i < unknown; i++) {
      if (!key.isNull(chunk[i])) {
        groups.numberKeys.put(key.integer(chunk[i]), groupOfRow[chunk[i]]);
      }
    }
  }

  private void findRows(Column[] batch, int count, KeyTable table) {
    keys.clear();
    for (int i = 0; i < count; i++) {
      keyEnds[i + 1] = keys.append(batch, chunk[i]);
      hashes[i] = KeyTable.hash(keys.row(keyEnds[i], keyEnds[i + 1]));
    }
    table.prefetch(hashes, count);
    for (int i = 0; i < count; i++) {
      groupOfRow[chunk[i]] = table.groupOf(keys.row(keyEnds[i], keyEnds[i + 1]), hashes[i]);
    }
  }

  private int[] admit(Column filter) {
    int[] admitted = new int[filter.size()];
    Arrays.setAll(
        admitted,
        row ->
            !filter.isNull(row) && Bits.get(filter.dataAddress(), row)
                ? groupOfRow[row]
                : GroupedAccumulator.NO_GROUP);
    return admitted;
  }
}
