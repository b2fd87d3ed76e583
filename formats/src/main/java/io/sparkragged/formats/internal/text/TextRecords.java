package io.sparkragged.formats.internal.text;

import io.sparkragged.formats.internal.CurrentFile;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import java.io.Closeable;
import java.io.IOException;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.hadoop.io.IOUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** The records of a file that a task of ours reads, as Spark's file scan would. */
final class TextRecords {
  static final StructType SCHEMA =
      new StructType()
          .add(FaultColumns.RECORD, DataTypes.StringType)
          .add(FaultColumns.FAULT, DataTypes.StringType)
          .add(FaultColumns.FILE, DataTypes.StringType);

  interface Cursor<T> {
    /** Returns null at the end. */
    @Nullable T next() throws IOException;
  }

  private TextRecords() {}

  /** Streams the records one by one, and closes {@code text} after the last or with the task. */
  static <T> Stream<T> of(TextFile file, Closeable text, Cursor<T> cursor) {
    CurrentFile.set(file.uri());
    TaskContext.get()
        .addTaskCompletionListener((TaskCompletionListener) task -> IOUtils.closeStream(text));
    Spliterator<T> records =
        new Spliterators.AbstractSpliterator<>(Long.MAX_VALUE, Spliterator.ORDERED) {
          private boolean ended;

          @Override
          public boolean tryAdvance(Consumer<? super T> action) {
            try {
              T record = ended ? null : cursor.next();
              if (record == null) {
                ended = true;
                text.close();
                return false;
              }
              action.accept(record);
              return true;
            } catch (IOException failure) {
              throw TextException.unreadable(file, failure);
            }
          }
        };
    return StreamSupport.stream(records, false);
  }
}
