package io.sparkragged.udf.internal.exec.aggregate;

import io.sparkragged.udf.internal.exec.batch.BatchLimits;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.ShuffleWriteMetrics;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.util.collection.unsafe.sort.UnsafeSorterSpillReader;
import org.apache.spark.util.collection.unsafe.sort.UnsafeSorterSpillWriter;
import org.jspecify.annotations.Nullable;

/**
 * Groups in a spill file of Spark's, which follows its settings for compression and encryption.
 *
 * <p>Writing it takes no execution memory. A sorter would, and a task that holds more than its
 * share, because other tasks began after it, is granted none.
 */
final class SpilledGroups implements AutoCloseable {
  private static final int BUFFER_BYTES = 32 << 10;

  private final StateRows states;
  private final UnsafeRow row;
  private final UnsafeSorterSpillWriter file;
  private @Nullable UnsafeSorterSpillReader reader;

  /** Writes the groups from {@code firstGroup} on. */
  SpilledGroups(AggregateTask plan, Groups groups, int firstGroup, TaskContext task) {
    states = new StateRows(plan);
    row = new UnsafeRow(states.schema().size());
    ShuffleWriteMetrics written = new ShuffleWriteMetrics();
    try {
      file =
          new UnsafeSorterSpillWriter(
              SparkEnv.get().blockManager(), BUFFER_BYTES, written, groups.size() - firstGroup);
      write(groups, firstGroup);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    task.taskMetrics().incMemoryBytesSpilled(groups.bytes());
    task.taskMetrics().incDiskBytesSpilled(written.bytesWritten());
  }

  private void write(Groups groups, int firstGroup) throws IOException {
    try (Closeable open = file::close) {
      for (int group = firstGroup; group < groups.size(); group++) {
        UnsafeRow next = states.rowOf(groups.keys.key(group), groups.states(group), 0);
        file.write(next.getBaseObject(), next.getBaseOffset(), next.getSizeInBytes(), 0);
      }
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Returns one of the {@link StateRows}, which is valid until the next call, or null. */
  @Nullable UnsafeRow next() {
    try {
      if (reader == null) {
        reader = file.getReader(SparkEnv.get().serializerManager());
      }
      if (!reader.hasNext()) {
        return null;
      }
      reader.loadNext();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    row.pointTo(reader.getBaseObject(), reader.getBaseOffset(), reader.getRecordLength());
    return row;
  }

  void readBatch(Groups groups, BatchLimits limits) {
    states.mergeWholeGroups(this::next, groups, limits);
  }

  @Override
  public void close() {
    try {
      if (reader != null) {
        reader.close();
      }
      Files.deleteIfExists(file.getFile().toPath());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
