package io.sparkragged.kernels.internal.aggregate;

import io.sparkragged.kernels.internal.memory.Bits;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Layout;
import io.sparkragged.kernels.internal.memory.Memory;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Writes values of any type as bytes that compare, unsigned, as the values do in SQL: NULL first,
 * NaN last, lists and structs by their first difference. No value's bytes begin another's, so
 * values can be joined. {@link OrderedBytesReader} reads them back.
 */
final class OrderedBytes {
  /** Ends a list, and with a second one a string. */
  static final byte END = 0;

  static final byte NULL = 1;
  static final byte VALUE = 2;

  /** Follows a zero byte that belongs to a string. */
  static final byte ESCAPE = -1;

  static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private byte[] bytes = new byte[32];
  private int size;

  byte[] bytes() {
    return bytes;
  }

  int size() {
    return size;
  }

  /** Starts again, after {@code header} bytes that are the caller's. */
  void clear(int header) {
    size = header;
  }

  /** With {@code keepsNegativeZero}, -0.0 comes before 0.0 and is not its equal. */
  void append(Column column, int index, boolean keepsNegativeZero) {
    boolean isNull = column.isNull(index);
    put(isNull ? NULL : VALUE);
    if (isNull) {
      return;
    }
    switch (column.layout()) {
      case BITS -> put((byte) (Bits.get(column.dataAddress(), index) ? 1 : 0));
      case FIXED_WIDTH -> appendNumber(column, index, keepsNegativeZero);
      case VARIABLE_WIDTH -> appendString(column, index);
      case LIST -> {
        for (int element = column.start(index); element < column.end(index); element++) {
          append(column.elements(), element, keepsNegativeZero);
        }
        put(END);
      }
      default -> {
        for (int field = 0; field < column.childCount(); field++) {
          append(column.child(field), index, keepsNegativeZero);
        }
      }
    }
  }

  /**
   * Makes the bits of a float, at the top of a word, order as a signed integer; and undoes that.
   */
  static long flipNegative(long bits) {
    return bits ^ ((bits >> 63) >>> 1);
  }

  /** Returns the bytes that each of a column's values takes, or -1 if they may differ. */
  static int sizeOfEach(Column column) {
    if (column.hasNulls()) {
      return -1;
    } else if (column.layout() != Layout.STRUCT) {
      boolean isNumber = column.layout() == Layout.FIXED_WIDTH && column.width() <= Long.BYTES;
      return isNumber ? 1 + column.width() : -1;
    }
    int size = 1;
    for (int field = 0; field < column.childCount() && size > 0; field++) {
      int fieldSize = sizeOfEach(column.child(field));
      size = fieldSize < 0 ? -1 : size + fieldSize;
    }
    return size;
  }

  /**
   * Writes values that have a {@link #sizeOfEach}, {@code stride} bytes apart, and returns the
   * position after the first. It may overwrite a word after each.
   */
  static int writeEach(
      Column column,
      int from,
      int count,
      boolean keepsNegativeZero,
      byte[] target,
      int position,
      int stride) {
    for (int i = 0; i < count; i++) {
      target[position + i * stride] = VALUE;
    }
    position++;
    for (int i = 0; column.layout() != Layout.STRUCT && i < count; i++) {
      WORDS.set(target, position + i * stride, word(column, from + i, keepsNegativeZero));
    }
    for (int field = 0; field < column.childCount(); field++) {
      position =
          writeEach(column.child(field), from, count, keepsNegativeZero, target, position, stride);
    }
    return position + column.width();
  }

  /** Returns the bytes of a number at the top of a word. */
  private static long word(Column column, int index, boolean keepsNegativeZero) {
    int width = column.width();
    if (!column.holdsFloatingPoint()) {
      return (column.integer(index) << (Long.SIZE - Byte.SIZE * width)) ^ Long.MIN_VALUE;
    }
    double number = keepsNegativeZero ? column.number(index) : column.number(index) + 0.0;
    long bits =
        width == Float.BYTES
            ? (long) Float.floatToIntBits((float) number) << Integer.SIZE
            : Double.doubleToLongBits(number);
    return flipNegative(bits) ^ Long.MIN_VALUE;
  }

  private void appendNumber(Column column, int index, boolean keepsNegativeZero) {
    int width = column.width();
    if (width <= Long.BYTES) {
      putWord(word(column, index, keepsNegativeZero), width);
    } else {
      long address = column.dataAddress() + (long) width * index;
      for (int offset = width - Long.BYTES; offset >= 0; offset -= Long.BYTES) {
        putWord(
            Memory.getLong(address + offset) ^ (offset == width - Long.BYTES ? Long.MIN_VALUE : 0),
            Long.BYTES);
      }
    }
  }

  /** Returns how many of a word's bytes, from the top, come before the first that is zero. */
  static int bytesBeforeZero(long word) {
    long lowBits = 0x7F7F_7F7F_7F7F_7F7FL;
    return Long.numberOfLeadingZeros(~(((word & lowBits) + lowBits) | word | lowBits)) / Byte.SIZE;
  }

  private void appendString(Column column, int index) {
    long next = column.dataAddress() + column.start(index);
    long end = column.dataAddress() + column.end(index);
    long lastWord = column.dataAddress() + column.start(column.size()) - Long.BYTES;
    while (next < end) {
      long word =
          next <= lastWord
              ? Long.reverseBytes(Memory.getLong(next))
              : (long) Memory.getByte(next) << (Long.SIZE - Byte.SIZE);
      int plain = (int) Math.min(end - next, bytesBeforeZero(word));
      if (plain == 0) {
        put(END);
        put(ESCAPE);
        next++;
      } else {
        putWord(word, plain);
        next += plain;
      }
    }
    putWord(END, 2);
  }

  private void put(byte value) {
    makeRoom();
    bytes[size++] = value;
  }

  private void putWord(long word, int topBytes) {
    makeRoom();
    WORDS.set(bytes, size, word);
    size += topBytes;
  }

  private void makeRoom() {
    if (size + Long.BYTES > bytes.length) {
      bytes = States.grow(bytes, (long) size + Long.BYTES);
    }
  }
}
