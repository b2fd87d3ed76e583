package io.sparkragged.formats.internal.badrows;

import io.sparkragged.bridge.internal.shim.Rdds;
import java.io.Serializable;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/** Gives the rows of one partition that stay in the query, and writes the others on the way. */
final class SideIterator extends AbstractIterator<InternalRow> {
  private final Factory settings;
  private final int partition;
  private final Iterator<InternalRow> rows;
  private @Nullable OutputWriter writer;
  private @Nullable InternalRow next;
  private long all;
  private long taken;
  private boolean isReported;

  /** What one complete attempt at a partition read, and the file that it wrote, if any. */
  record Report(int partition, long all, long taken, @Nullable String file)
      implements Serializable {}

  /** The ordinal {@code fileColumn} is -1 if the rows do not name their file. */
  record Factory(
      SideFiles files, int sideColumn, int fileColumn, CollectionAccumulator<Report> reports)
      implements Rdds.PartitionMapper<InternalRow, InternalRow> {
    @Override
    public Iterator<InternalRow> apply(int partition, Iterator<InternalRow> rows) {
      return new SideIterator(this, partition, rows);
    }
  }

  private SideIterator(Factory settings, int partition, Iterator<InternalRow> rows) {
    this.settings = settings;
    this.partition = partition;
    this.rows = rows;
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> closeFile());
  }

  @Override
  public boolean hasNext() {
    while (next == null && !isReported) {
      if (!rows.hasNext()) {
        settings.reports().add(new Report(partition, all, taken, closeFile()));
        isReported = true;
        break;
      }
      InternalRow row = rows.next();
      all++;
      if (row.isNullAt(settings.sideColumn())) {
        next = row;
      } else {
        write(row.getStruct(settings.sideColumn(), settings.files().schema.size()));
      }
    }
    return next != null;
  }

  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    InternalRow row = Objects.requireNonNull(next);
    next = null;
    if (settings.fileColumn() >= 0) {
      UTF8String file = row.getUTF8String(settings.fileColumn());
      if (!file.equals(InputFileBlockHolder.getInputFilePath())) {
        InputFileBlockHolder.set(file.toString(), 0, -1);
      }
    }
    return row;
  }

  private void write(InternalRow side) {
    if (writer == null) {
      writer = settings.files().open(partition);
    }
    writer.write(side);
    taken++;
  }

  private @Nullable String closeFile() {
    OutputWriter open = writer;
    writer = null;
    if (open == null) {
      return null;
    }
    open.close();
    return open.path();
  }
}
