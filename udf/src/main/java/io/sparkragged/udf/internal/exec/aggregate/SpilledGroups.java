package io.sparkragged.udf.internal.exec.aggregate;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/**
 * Groups on disk, in runs that are sorted by the hash of the key. Merging the runs brings the
 * states of each key together, whatever its type.
 *
 * <p>It takes no execution memory. Spark's sorter would, and a task that holds more than its share,
 * because other tasks began after it, is granted none.
 */
final class SpilledGroups implements AutoCloseable {
  private static final int MOST_OPEN_FILES = 64;

  private final AggregateTask plan;
  private final TaskContext task;
  private final UnsafeRow key;
  private final List<SpillFile> files = new ArrayList<>();
  private final Deque<SpillFile> unread = new ArrayDeque<>();
  private final PriorityQueue<SpillFile> open =
      new PriorityQueue<>(Comparator.comparingInt(run -> run.head().hash()));

  SpilledGroups(AggregateTask plan, TaskContext task) {
    this.plan = plan;
    this.task = task;
    key = new UnsafeRow(plan.keys().size());
  }

  boolean isEmpty() {
    return unread.isEmpty() && open.isEmpty();
  }

  /** Writes the groups from {@code firstGroup} on as one run. No run may have been read yet. */
  void write(Groups groups, int firstGroup) {
    long[] order = new long[groups.size() - firstGroup];
    Arrays.setAll(
        order, i -> (long) KeyTable.hash(groups.keys.key(firstGroup + i)) << 32 | (firstGroup + i));
    Arrays.sort(order);
    SpillFile run = newRun();
    for (long entry : order) {
      byte[] keyBytes = groups.keys.key((int) entry).getBytes();
      for (int i = 0; i < groups.accumulators.length; i++) {
        int aggregate = i;
        groups.accumulators[i].forEachPiece(
            (int) entry,
            state ->
                Uncheck.accept(
                    run::write,
                    new SpillFile.Piece((int) (entry >>> 32), keyBytes, aggregate, state)));
      }
    }
    task.taskMetrics().incMemoryBytesSpilled(groups.bytes());
    task.taskMetrics().incDiskBytesSpilled(Uncheck.get(run::finish));
  }

  /** Merges about a batch of groups, each with all its states, and tells whether more follow. */
  boolean readBatch(Groups groups) {
    if (open.isEmpty()) {
      Uncheck.run(this::openRuns);
    }
    while (!open.isEmpty()
        && (groups.size() == 0
            || (groups.size() < plan.limits().rows() && groups.bytes() < plan.limits().bytes()))) {
      int hash = open.element().head().hash();
      while (!open.isEmpty() && open.element().head().hash() == hash) {
        SpillFile.Piece piece = Uncheck.get(this::take);
        key.pointTo(piece.key(), piece.key().length);
        groups.accumulators[piece.aggregate()].merge(groups.groupOf(key), piece.state());
      }
    }
    return !open.isEmpty();
  }

  private void openRuns() throws IOException {
    while (unread.size() > MOST_OPEN_FILES) {
      openFirst(MOST_OPEN_FILES);
      SpillFile merged = newRun();
      while (!open.isEmpty()) {
        merged.write(take());
      }
      merged.finish();
    }
    openFirst(unread.size());
  }

  private void openFirst(int count) throws IOException {
    for (int i = 0; i < count; i++) {
      advance(unread.remove());
    }
  }

  private SpillFile.Piece take() throws IOException {
    task.killTaskIfInterrupted();
    SpillFile run = open.remove();
    SpillFile.Piece piece = run.head();
    advance(run);
    return piece;
  }

  private void advance(SpillFile run) throws IOException {
    if (run.advance()) {
      open.add(run);
    }
  }

  private SpillFile newRun() {
    SpillFile run = new SpillFile();
    files.add(run);
    unread.add(run);
    return run;
  }

  @Override
  public void close() {
    Uncheck.run(() -> IOUtils.close(files.toArray(SpillFile[]::new)));
    files.clear();
    unread.clear();
    open.clear();
  }
}
