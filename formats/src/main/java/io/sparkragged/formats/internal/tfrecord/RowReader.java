package io.sparkragged.formats.internal.tfrecord;

import io.sparkragged.bridge.internal.shim.Scala;
import java.io.IOException;
import java.io.Serializable;
import java.util.NoSuchElementException;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.runtime.AbstractFunction1;

/** Reads the rows of a whole file. TFRecord has no sync markers, so a file cannot be split. */
final class RowReader extends AbstractFunction1<PartitionedFile, Iterator<InternalRow>>
    implements Serializable {
  private static final long serialVersionUID = 1L;

  private final StructType all;
  private final StructType schema;
  private final boolean caseSensitive;
  private final Broadcast<SerializableConfiguration> hadoop;
  private final TfRecordOptions options;

  RowReader(
      StructType all,
      StructType schema,
      boolean caseSensitive,
      Broadcast<SerializableConfiguration> hadoop,
      TfRecordOptions options) {
    this.all = all;
    this.schema = schema;
    this.caseSensitive = caseSensitive;
    this.hadoop = hadoop;
    this.options = options;
  }

  @Override
  public Iterator<InternalRow> apply(PartitionedFile file) {
    RowSource source =
        options.keepsBadRecords()
            ? new RowSource.Permissive(all, schema, caseSensitive, options)
            : new RowSource.Strict(new RowDecoder(schema, caseSensitive));
    try {
      Rows rows =
          new Rows(
              RecordReader.open(
                  file.toPath(), file.length(), hadoop.value().value(), options.maxRecordBytes()),
              source);
      TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> rows.close());
      return rows;
    } catch (IOException e) {
      throw Scala.<RuntimeException>throwUnchecked(e);
    }
  }

  private static final class Rows extends AbstractIterator<InternalRow> {
    /** Null once closed: a task keeps the iterators of all its files, but not their buffers. */
    private @Nullable OpenFile file;

    private boolean ready;

    Rows(RecordReader records, RowSource source) {
      file = new OpenFile(records, source);
    }

    @Override
    public boolean hasNext() {
      OpenFile open = file;
      if (!ready && open != null) {
        ready = open.source().advance(open.records());
        if (!ready) {
          close();
        }
      }
      return ready;
    }

    @Override
    public InternalRow next() {
      OpenFile open = file;
      if (open == null || !hasNext()) {
        throw new NoSuchElementException();
      }
      ready = false;
      return open.source().row();
    }

    void close() {
      OpenFile open = file;
      file = null;
      try {
        if (open != null) {
          open.records().close();
        }
      } catch (IOException e) {
        throw Scala.<RuntimeException>throwUnchecked(e);
      }
    }
  }

  private record OpenFile(RecordReader records, RowSource source) {}
}
