package io.sparkragged.bridge.internal.convert;

import io.sparkragged.kernels.internal.memory.Bits;
import io.sparkragged.kernels.internal.memory.Memory;
import io.sparkragged.kernels.internal.memory.Storage;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;

/** Copies Spark values of one type to the end of an Arrow vector, in bulk wherever it can. */
public abstract class Appender {
  final Storage storage;
  int size;

  Appender(Storage storage) {
    this.storage = storage;
  }

  public static Appender create(DataType declared, Storage storage) {
    DataType type = Physical.underlying(declared);
    Physical physical = Physical.of(type);
    return switch (physical) {
      case NULL -> new NullAppender(storage);
      case BOOLEAN -> new BooleanAppender(storage);
      case BYTE, SHORT, INT, LONG, FLOAT, DOUBLE -> new PrimitiveAppender(physical, storage);
      case DECIMAL -> new DecimalAppender((DecimalType) type, storage);
      case STRING, BINARY, OPAQUE -> new BytesAppender(type, storage);
      case ARRAY -> new ListAppender((ArrayType) type, storage);
      case MAP -> new MapAppender((MapType) type, storage);
      case STRUCT -> new StructAppender((StructType) type, storage);
    };
  }

  /** Appends one field of a row or one element of an array. */
  public final void append(SpecializedGetters source, int ordinal) {
    if (source.isNullAt(ordinal)) {
      appendNull();
    } else {
      begin(true);
      putValue(source, ordinal);
      size++;
    }
  }

  /** Appends the rows {@code from} up to {@code to} of a scan's vector. */
  public void appendRange(ColumnVector vector, int from, int to) {
    appendAll(new ColumnarArray(vector, from, to - from));
  }

  /** Returns about how many bytes have been appended. */
  public long bytes() {
    return (long) size * Math.max(1, storage.width());
  }

  /** Starts again from an empty vector, keeping its memory. */
  public void clear() {
    size = 0;
  }

  /** Returns the vector with all that was appended. It stays valid until the next append. */
  public final FieldVector finish() {
    return storage.finish(size);
  }

  /** Appends the elements of an array. */
  public void appendAll(ArrayData values) {
    int count = values.numElements();
    reserve(count);
    for (int i = 0; i < count; i++) {
      append(values, i);
    }
  }

  final void appendNull() {
    begin(false);
    putNull();
    size++;
  }

  /** Writes the value of the entry at {@link #size}, for which there is room. */
  abstract void putValue(SpecializedGetters source, int ordinal);

  /** Writes what the layout needs, beside its validity bit, for a NULL entry at {@link #size}. */
  void putNull() {}

  final void reserve(int more) {
    storage.reserve((long) size + more, size);
  }

  /** Makes room for one entry and writes its validity. */
  void begin(boolean valid) {
    reserve(1);
    Bits.set(storage.validityAddress(), size, valid);
  }

  final void putEnd(int offset) {
    Memory.putInt(storage.offsetsAddress() + 4L * size + 4, offset);
  }

  private static final class NullAppender extends Appender {
    NullAppender(Storage storage) {
      super(storage);
    }

    @Override
    void begin(boolean valid) {}

    @Override
    void putValue(SpecializedGetters source, int ordinal) {}
  }

  private static final class BooleanAppender extends Appender {
    BooleanAppender(Storage storage) {
      super(storage);
    }

    @Override
    void putValue(SpecializedGetters source, int ordinal) {
      Bits.set(storage.dataAddress(), size, source.getBoolean(ordinal));
    }
  }
}
