package io.sparkragged.bridge.internal.convert;

import io.sparkragged.kernels.internal.memory.Storage;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.vectorized.ColumnVector;

/** Appends arrays. */
final class ListAppender extends Appender {
  private final Appender elements;

  ListAppender(ArrayType type, Storage storage) {
    super(storage);
    elements = create(type.elementType(), storage.child(0));
  }

  @Override
  public long bytes() {
    return 4L * size + elements.bytes();
  }

  @Override
  public void clear() {
    super.clear();
    elements.clear();
  }

  /**
   * Copies the elements of neighbouring lists together. They cannot all go at once, because the
   * Parquet reader leaves an unused slot among them for each empty or NULL list.
   */
  @Override
  public void appendRange(ColumnVector vector, int from, int to) {
    if (!(vector instanceof WritableColumnVector lists)) {
      super.appendRange(vector, from, to);
      return;
    }
    ColumnVector source = lists.arrayData();
    int runStart = 0;
    int runEnd = 0;
    for (int row = from; row < to; row++) {
      boolean valid = !lists.isNullAt(row);
      int length = valid ? lists.getArrayLength(row) : 0;
      if (length > 0) {
        int start = lists.getArrayOffset(row);
        if (start != runEnd) {
          elements.appendRange(source, runStart, runEnd);
          runStart = start;
        }
        runEnd = start + length;
      }
      begin(valid);
      putEnd(elements.size + runEnd - runStart);
      size++;
    }
    elements.appendRange(source, runStart, runEnd);
  }

  @Override
  void putValue(SpecializedGetters source, int ordinal) {
    elements.appendAll(source.getArray(ordinal));
    putEnd(elements.size);
  }

  @Override
  void putNull() {
    putEnd(elements.size);
  }
}
