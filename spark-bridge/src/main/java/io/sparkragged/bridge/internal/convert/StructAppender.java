package io.sparkragged.bridge.internal.convert;

import io.sparkragged.kernels.internal.memory.Bits;
import io.sparkragged.kernels.internal.memory.Storage;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;

/** Appends structs. */
final class StructAppender extends Appender {
  private final Appender[] fields;

  StructAppender(StructType type, Storage storage) {
    super(storage);
    fields = new Appender[type.length()];
    Arrays.setAll(fields, i -> create(type.fields()[i].dataType(), storage.child(i)));
  }

  @Override
  public long bytes() {
    long bytes = size;
    for (Appender field : fields) {
      bytes += field.bytes();
    }
    return bytes;
  }

  @Override
  public void clear() {
    super.clear();
    for (Appender field : fields) {
      field.clear();
    }
  }

  /** Copies the stretches between NULL structs a field at a time. */
  @Override
  public void appendRange(ColumnVector vector, int from, int to) {
    boolean mayHaveNulls = vector.hasNull();
    while (from < to) {
      int limit = mayHaveNulls ? from + Math.min(PrimitiveAppender.CHUNK, to - from) : to;
      int end = mayHaveNulls ? HeapVectors.nextNull(vector, from, limit) : limit;
      if (end > from) {
        reserve(end - from);
        Bits.appendRepeated(storage.validityAddress(), size, true, end - from);
        size += end - from;
        for (int i = 0; i < fields.length; i++) {
          fields[i].appendRange(vector.getChild(i), from, end);
        }
      }
      for (from = end; from < limit && vector.isNullAt(from); from++) {
        appendNull();
      }
    }
  }

  @Override
  void putValue(SpecializedGetters source, int ordinal) {
    InternalRow struct = source.getStruct(ordinal, fields.length);
    for (int i = 0; i < fields.length; i++) {
      fields[i].append(struct, i);
    }
  }

  @Override
  void putNull() {
    for (Appender field : fields) {
      field.appendNull();
    }
  }
}
