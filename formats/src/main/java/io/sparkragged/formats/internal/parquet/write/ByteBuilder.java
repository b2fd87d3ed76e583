package io.sparkragged.formats.internal.parquet.write;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/** A growing array of little-endian bytes, with room past its end for whole-word access. */
final class ByteBuilder {
  /** How far past the reserved bytes it is safe to read and write. */
  static final int SLACK = 2 * Long.BYTES;

  private static final int MAX_SIZE = Integer.MAX_VALUE - 4 * SLACK;
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private byte[] array = new byte[SLACK];
  private int size;

  static int getInt(byte[] array, int position) {
    return (int) INTS.get(array, position);
  }

  static long getLong(byte[] array, int position) {
    return (long) LONGS.get(array, position);
  }

  static void putInt(byte[] array, int position, int value) {
    INTS.set(array, position, value);
  }

  static void putLong(byte[] array, int position, long value) {
    LONGS.set(array, position, value);
  }

  static int checkSize(long size) {
    if (size > MAX_SIZE) {
      throw new IllegalArgumentException(
          "ragged-parquet: a row needs a page of %d bytes, but a page holds at most %d"
              .formatted(size, MAX_SIZE));
    }
    return (int) size;
  }

  /** The contents, until more is reserved or added. */
  byte[] array() {
    return array;
  }

  int size() {
    return size;
  }

  /** Sets the size, to no more than has been reserved. */
  void resize(int newSize) {
    size = newSize;
  }

  void clear() {
    size = 0;
  }

  /** Makes room for more bytes, and returns the array that has it. */
  byte[] reserve(long more) {
    if (size + more + SLACK > array.length) {
      long capacity = Math.max(checkSize(size + more), Math.min(size * 3L / 2, MAX_SIZE));
      array = Arrays.copyOf(array, (int) capacity + SLACK);
    }
    return array;
  }

  /** Adds the low {@code width} bytes of a value. */
  void add(long value, int width) {
    putLong(reserve(width), size, value);
    size += width;
  }

  void addVarint(long value) {
    long rest = value;
    for (; rest >= 0x80; rest >>>= 7) {
      add(rest | 0x80, 1);
    }
    add(rest, 1);
  }

  void addAll(byte[] source, int start, int length) {
    System.arraycopy(source, start, reserve(length), size, length);
    size += length;
  }

  /** Adds memory that Spark addresses by an object and an offset. */
  void addMemory(@Nullable Object base, long offset, int length) {
    byte[] target = reserve(length);
    Platform.copyMemory(base, offset, target, Platform.BYTE_ARRAY_OFFSET + (long) size, length);
    size += length;
  }

  byte[] copy() {
    return Arrays.copyOf(array, size);
  }
}
