package io.sparkragged.bridge.internal.convert;

import io.sparkragged.kernels.internal.memory.Bits;
import io.sparkragged.kernels.internal.memory.Memory;
import io.sparkragged.kernels.internal.memory.Storage;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.unsafe.Platform;

/** Appends numbers, dates and times, which have the same bytes in Spark as in Arrow. */
final class PrimitiveAppender extends Appender {
  /** Spark's bulk getters allocate their result, which at this size stays in the cache. */
  static final int CHUNK = 2048;

  private final Physical physical;
  private final int width;

  PrimitiveAppender(Physical physical, Storage storage) {
    super(storage);
    this.physical = physical;
    width = physical.slotWidth;
  }

  @Override
  void putValue(SpecializedGetters source, int ordinal) {
    long address = end();
    switch (physical) {
      case LONG -> Memory.putLong(address, source.getLong(ordinal));
      case INT -> Memory.putInt(address, source.getInt(ordinal));
      case FLOAT -> Memory.putFloat(address, source.getFloat(ordinal));
      case DOUBLE -> Memory.putDouble(address, source.getDouble(ordinal));
      case SHORT -> Memory.putShort(address, source.getShort(ordinal));
      default -> Memory.putByte(address, source.getByte(ordinal));
    }
  }

  @Override
  public void appendAll(ArrayData values) {
    if (values instanceof UnsafeArrayData unsafe) {
      appendUnsafe(unsafe);
    } else if (values instanceof ColumnarArray columnar && !hasNull(columnar)) {
      appendPrimitives(toPrimitives(columnar), 0, columnar.numElements());
    } else {
      super.appendAll(values);
    }
  }

  /** Copies the stretches between NULLs, since a bulk getter may fail on a NULL's slot. */
  @Override
  public void appendRange(ColumnVector vector, int from, int to) {
    boolean mayHaveNulls = vector.hasNull();
    Object inPlace = HeapVectors.values(vector, physical);
    while (from < to) {
      int limit = from + Math.min(CHUNK, to - from);
      int end = mayHaveNulls ? HeapVectors.nextNull(vector, from, limit) : limit;
      if (inPlace != null) {
        appendPrimitives(inPlace, from, end - from);
      } else if (end > from) {
        appendPrimitives(toPrimitives(vector, from, end - from), 0, end - from);
      }
      for (from = end; from < limit && vector.isNullAt(from); from++) {
        appendNull();
      }
    }
  }

  private void appendUnsafe(UnsafeArrayData values) {
    int count = values.numElements();
    reserve(count);
    Object base = values.getBaseObject();
    long nullWords = values.getBaseOffset() + Long.BYTES;
    for (int done = 0; done < count; done += Long.SIZE) {
      long valid = ~Platform.getLong(base, nullWords + done / Byte.SIZE);
      Bits.append(storage.validityAddress(), size + done, valid, Math.min(Long.SIZE, count - done));
    }
    long first = values.getBaseOffset() + UnsafeArrayData.calculateHeaderPortionInBytes(count);
    Memory.copy(base, first, null, end(), (long) count * width);
    size += count;
  }

  private void appendPrimitives(Object array, int from, int count) {
    reserve(count);
    Bits.appendRepeated(storage.validityAddress(), size, true, count);
    Memory.copy(array, arrayOffset() + (long) from * width, null, end(), (long) count * width);
    size += count;
  }

  private long end() {
    return storage.dataAddress() + (long) size * width;
  }

  private static boolean hasNull(ColumnarArray values) {
    for (int i = 0; i < values.numElements(); i++) {
      if (values.isNullAt(i)) {
        return true;
      }
    }
    return false;
  }

  private Object toPrimitives(ColumnVector vector, int from, int count) {
    return switch (physical) {
      case LONG -> vector.getLongs(from, count);
      case INT -> vector.getInts(from, count);
      case FLOAT -> vector.getFloats(from, count);
      case DOUBLE -> vector.getDoubles(from, count);
      case SHORT -> vector.getShorts(from, count);
      default -> vector.getBytes(from, count);
    };
  }

  private Object toPrimitives(ColumnarArray values) {
    return switch (physical) {
      case LONG -> values.toLongArray();
      case INT -> values.toIntArray();
      case FLOAT -> values.toFloatArray();
      case DOUBLE -> values.toDoubleArray();
      case SHORT -> values.toShortArray();
      default -> values.toByteArray();
    };
  }

  private int arrayOffset() {
    return switch (physical) {
      case LONG -> Platform.LONG_ARRAY_OFFSET;
      case INT -> Platform.INT_ARRAY_OFFSET;
      case FLOAT -> Platform.FLOAT_ARRAY_OFFSET;
      case DOUBLE -> Platform.DOUBLE_ARRAY_OFFSET;
      case SHORT -> Platform.SHORT_ARRAY_OFFSET;
      default -> Platform.BYTE_ARRAY_OFFSET;
    };
  }
}
