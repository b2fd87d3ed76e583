package io.sparkragged.bridge.internal.convert;

import io.sparkragged.kernels.internal.memory.Storage;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.StructType;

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
