package io.sparkragged.bridge.internal.convert;

import io.sparkragged.bridge.internal.BadDataException;
import io.sparkragged.kernels.internal.memory.Memory;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.array.ByteArrayMethods;

/** Growing heap memory in which {@code UnsafeRow}s are laid out. Positions count bytes from 0. */
public final class RowBuffer {
  private static final int BASE = Platform.BYTE_ARRAY_OFFSET;
  private static final int MAX_BYTES = ByteArrayMethods.MAX_ROUNDED_ARRAY_LENGTH;

  private byte[] bytes = new byte[256];
  private int size;

  public int size() {
    return size;
  }

  public void clear() {
    size = 0;
  }

  /** Drops what was appended since the buffer had this size. */
  public void truncate(int newSize) {
    size = newSize;
  }

  /** Makes a field of the row at position 0 NULL, with the zero slot that writers expect. */
  public void clearField(int fieldCount, int ordinal) {
    int nullWord = (ordinal >>> 6) * Long.BYTES;
    putLong(nullWord, getLong(nullWord) | 1L << ordinal);
    putLong(UnsafeRow.calculateBitSetWidthInBytes(fieldCount) + Long.BYTES * ordinal, 0);
  }

  /** Appends a copy of a row. */
  public void append(UnsafeRow row) {
    int at = extend(row.getSizeInBytes());
    Memory.copy(
        row.getBaseObject(), row.getBaseOffset(), bytes, BASE + (long) at, row.getSizeInBytes());
  }

  /** Points a row at bytes of this buffer, which stay valid until the buffer next changes. */
  public UnsafeRow point(UnsafeRow row, int from, int to) {
    row.pointTo(bytes, BASE + (long) from, to - from);
    return row;
  }

  /** Tells whether some bytes of this buffer are those of a row. */
  public boolean holds(int from, int to, UnsafeRow row) {
    return to - from == row.getSizeInBytes()
        && ByteArrayMethods.arrayEquals(
            bytes,
            BASE + (long) from,
            row.getBaseObject(),
            row.getBaseOffset(),
            row.getSizeInBytes());
  }

  public byte[] toByteArray() {
    return Arrays.copyOf(bytes, size);
  }

  /**
   * Appends {@code count} bytes that the caller must set, and zeros up to a whole word, since Spark
   * compares and hashes rows byte by byte. Returns their position.
   */
  int extend(long count) {
    int at = size;
    long end = at + ((count + 7) & ~7L);
    if (end > bytes.length) {
      grow(end);
    }
    size = (int) end;
    if (count > 0) {
      putLong(size - Long.BYTES, 0);
    }
    return at;
  }

  /** Appends {@code count} zero bytes, up to a whole word, and returns their position. */
  public int extendWithZeros(long count) {
    int at = extend(count);
    for (int word = at; word < size; word += Long.BYTES) {
      putLong(word, 0);
    }
    return at;
  }

  public long getLong(int at) {
    return Platform.getLong(bytes, BASE + (long) at);
  }

  void putLong(int at, long value) {
    Platform.putLong(bytes, BASE + (long) at, value);
  }

  void putByte(int at, byte value) {
    bytes[at] = value;
  }

  void putBytes(int at, byte[] values) {
    System.arraycopy(values, 0, bytes, at, values.length);
  }

  void putNative(int at, long address, long count) {
    Memory.copy(null, address, bytes, BASE + (long) at, count);
  }

  void putZeros(int at, int count) {
    Arrays.fill(bytes, at, at + count, (byte) 0);
  }

  private void grow(long needed) {
    if (needed > MAX_BYTES) {
      throw new BadDataException(
          "the columns of one row would take "
              + needed
              + " bytes or more, but a row can hold only "
              + MAX_BYTES,
          0);
    }
    bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_BYTES, Math.max(needed, 2L * bytes.length)));
  }
}
