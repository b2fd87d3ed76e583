package io.sparkragged.bridge.internal.convert;

import io.sparkragged.kernels.internal.memory.Memory;
import io.sparkragged.kernels.internal.memory.Storage;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.SpecializedGettersReader;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Appends strings, binary values, and values of opaque types as the bytes that a row holds. */
final class BytesAppender extends Appender {
  private final DataType type;
  private final Physical physical;
  private @Nullable UnsafeProjection toRow;
  private int byteCount;

  BytesAppender(DataType type, Storage storage) {
    super(storage);
    this.type = type;
    physical = Physical.of(type);
  }

  @Override
  public long bytes() {
    return 4L * size + byteCount;
  }

  @Override
  public void clear() {
    super.clear();
    byteCount = 0;
  }

  @Override
  void putValue(SpecializedGetters source, int ordinal) {
    if (physical == Physical.STRING) {
      UTF8String text = source.getUTF8String(ordinal);
      put(text.getBaseObject(), text.getBaseOffset(), text.numBytes());
    } else {
      byte[] bytes =
          physical == Physical.BINARY ? source.getBinary(ordinal) : rowBytes(source, ordinal);
      put(bytes, Platform.BYTE_ARRAY_OFFSET, bytes.length);
    }
  }

  @Override
  void putNull() {
    putEnd(byteCount);
  }

  private void put(@Nullable Object base, long offset, int length) {
    // The entry has begun, so its validity bit must survive if the buffers move.
    putEnd(byteCount);
    storage.reserveBytes((long) byteCount + length, size + 1);
    Memory.copyShort(base, offset, null, storage.dataAddress() + byteCount, length);
    byteCount += length;
    putEnd(byteCount);
  }

  private byte[] rowBytes(SpecializedGetters source, int ordinal) {
    if (toRow == null) {
      toRow = UnsafeProjection.create(new DataType[] {type});
    }
    Object value = SpecializedGettersReader.read(source, ordinal, type, true, true);
    return toRow.apply(new GenericInternalRow(new Object[] {value})).getBinary(0);
  }
}
