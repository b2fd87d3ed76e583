package io.sparkragged.udf.internal.exec.aggregate;

import io.sparkragged.bridge.internal.convert.RowBuffer;
import io.sparkragged.bridge.internal.convert.ValueWriter;
import io.sparkragged.kernels.internal.memory.Column;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;

/** Lays out the first columns of a batch as {@code UnsafeRow}s, with the bytes that Spark would. */
final class RowWriter {
  private final ValueWriter[] writers;
  private final int fixedBytes;
  private final RowBuffer buffer = new RowBuffer();
  private final UnsafeRow row;

  RowWriter(List<DataType> types) {
    writers = types.stream().map(ValueWriter::create).toArray(ValueWriter[]::new);
    fixedBytes =
        UnsafeRow.calculateBitSetWidthInBytes(writers.length) + Long.BYTES * writers.length;
    row = new UnsafeRow(writers.length);
  }

  /** Returns a row that is valid until the next call. */
  UnsafeRow write(Column[] columns, int index) {
    clear();
    return row(0, append(columns, index));
  }

  void clear() {
    buffer.clear();
  }

  /** Adds a row after those since {@link #clear}, and returns where it ends. */
  int append(Column[] columns, int index) {
    int start = buffer.extendWithZeros(fixedBytes);
    for (int field = 0; field < writers.length; field++) {
      writers[field].writeField(buffer, start, writers.length, field, columns[field], index);
    }
    return buffer.size();
  }

  UnsafeRow row(int start, int end) {
    return buffer.point(row, start, end);
  }
}
