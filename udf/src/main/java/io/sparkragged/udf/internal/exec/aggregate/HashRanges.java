package io.sparkragged.udf.internal.exec.aggregate;

import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.move.ScatteredRows;
import io.sparkragged.udf.internal.exec.spill.SpillFile;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/**
 * The input of a reducer that is too much for its memory, on disk in ranges of the keys' hashes.
 * Each range is then reduced by itself, or is split again by further bits of the hash.
 */
final class HashRanges implements AutoCloseable {
  /** Few ranges keep the blocks that are cut among them large. */
  private static final int BITS = 3;

  private static final int MAX_DEPTH = 8;

  private final TaskContext task;
  private final PartialRows partialRows;
  private final ScatteredRows rows = new ScatteredRows(1 << BITS);
  private final Deque<Range> waiting = new ArrayDeque<>();
  private final SpillFile[] parts = new SpillFile[1 << BITS];
  private @Nullable Range current;

  private record Range(SpillFile file, int depth) {}

  HashRanges(TaskContext task, PartialRows partialRows) {

    this.task = task;
    this.partialRows = partialRows;
  }

  boolean hasNext() {
    return !waiting.isEmpty();
  }

  SpillFile next() {
    current = waiting.pop();
    return current.file();
  }

  boolean canSplit() {
    return depth() < MAX_DEPTH;
  }

  /** Starts to split the current input, with the groups that have been made of it so far. */
  void beginSplit(Groups groups) {
    for (int part = 0; part < parts.length; part++) {
      parts[part] = new SpillFile(task);
      waiting.push(new Range(parts[part], depth() + 1));
    }
    for (int group = 0; group < groups.size(); group++) {
      partialRows.spill(groups, group, parts[partOf(groups.keys.key(group))]);
    }
    task.taskMetrics().incMemoryBytesSpilled(groups.bytes());
  }

  void addStates(UnsafeRow partialRow) {
    parts[partOf(partialRows.keyOf(partialRow))].write(partialRow);
  }

  void addBatch(Column[] batch) {
    int[] partOfRow = new int[batch[0].size()];
    Arrays.setAll(partOfRow, row -> partOf(partialRows.keyOf(batch, row)));
    rows.sort(partOfRow, partOfRow.length);
    for (int part = 0; part < parts.length; part++) {
      if (!rows.isEmpty(part)) {
        parts[part].write(partialRows.ofBlock(batch, rows, part));
      }
    }
  }

  void endSplit() {
    Arrays.stream(parts).forEach(SpillFile::endWriting);
  }

  private int depth() {
    return current == null ? 0 : current.depth();
  }

  /** A table of keys goes by the hash's low bits, so the ranges take the high ones. */
  private int partOf(UnsafeRow key) {
    return (KeyTable.hash(key) << (BITS * depth())) >>> (Integer.SIZE - BITS);
  }

  @Override
  public void close() {
    waiting.forEach(range -> range.file().close());
    if (current != null) {
      current.file().close();
    }
  }
}
