package io.sparkragged.kernels.internal.aggregate;

import io.sparkragged.kernels.internal.memory.Bits;
import io.sparkragged.kernels.internal.memory.Layout;
import io.sparkragged.kernels.internal.memory.Memory;
import io.sparkragged.kernels.internal.memory.Storage;
import java.util.Arrays;
import org.apache.arrow.vector.FloatingPointVector;

/** Appends what {@link OrderedBytes} wrote to an Arrow vector of the same type. */
final class OrderedBytesReader {
  private final Storage target;
  private final OrderedBytesReader[] children;
  private final boolean holdsFloatingPoint;
  private int size;
  private int stringBytes;

  OrderedBytesReader(Storage target) {
    this.target = target;
    children = new OrderedBytesReader[target.childCount()];
    target.allocate(target.layout(), target.width(), children.length, 0);
    Arrays.setAll(children, i -> new OrderedBytesReader(target.child(i)));
    holdsFloatingPoint = target.vector() instanceof FloatingPointVector;
  }

  /**
   * Appends the values at some addresses, and moves each address past its value. Numbers and
   * structs that are never NULL are read a column at a time.
   */
  void readEach(Records records, long[] cursors, int count) {
    boolean isStruct = target.layout() == Layout.STRUCT;
    boolean isNumber = target.layout() == Layout.FIXED_WIDTH && target.width() <= Long.BYTES;
    if (!(isStruct || isNumber) || anyIsNull(records, cursors, count)) {
      for (int i = 0; i < count; i++) {
        cursors[i] += read(records.page(cursors[i]), (int) cursors[i]) - (int) cursors[i];
      }
      return;
    }
    target.reserve((long) size + count, size);
    Bits.appendRepeated(target.validityAddress(), size, true, count);
    int width = target.width();
    long data = target.dataAddress() + (long) width * size;
    for (int i = 0; isNumber && i < count; i++) {
      Memory.putLong(data + (long) width * i, number(records.word(cursors[i], 1), width));
    }
    for (int i = 0; i < count; i++) {
      cursors[i] += 1 + width;
    }
    size += count;
    for (OrderedBytesReader field : children) {
      field.readEach(records, cursors, count);
    }
  }

  private static boolean anyIsNull(Records records, long[] cursors, int count) {
    int tags = 0;
    for (int i = 0; i < count; i++) {
      tags |= records.page(cursors[i])[(int) cursors[i]];
    }
    return tags != OrderedBytes.VALUE;
  }

  /** Appends the value at a position, and returns the position after it. */
  private int read(byte[] bytes, int position) {
    if (bytes[position++] == OrderedBytes.NULL) {
      appendNull();
      return position;
    }
    begin(true);
    switch (target.layout()) {
      case BITS -> Bits.set(target.dataAddress(), size, bytes[position++] != 0);
      case FIXED_WIDTH -> position = readNumber(bytes, position);
      case VARIABLE_WIDTH -> position = readString(bytes, position);
      case LIST -> {
        while (bytes[position] != OrderedBytes.END) {
          position = children[0].read(bytes, position);
        }
        position++;
      }
      default -> {
        for (OrderedBytesReader field : children) {
          position = field.read(bytes, position);
        }
      }
    }
    end();
    return position;
  }

  /** Returns where the two bytes are that end the string at a position. */
  static int stringEnd(byte[] bytes, int position) {
    while (bytes[position] != OrderedBytes.END || bytes[position + 1] != OrderedBytes.END) {
      position++;
    }
    return position;
  }

  private void appendNull() {
    begin(false);
    if (target.layout() == Layout.STRUCT) {
      Arrays.stream(children).forEach(OrderedBytesReader::appendNull);
    }
    end();
  }

  private void begin(boolean valid) {
    target.reserve(size + 1L, size);
    if (target.layout() != Layout.NULL) {
      Bits.set(target.validityAddress(), size, valid);
    }
  }

  private void end() {
    putOffset();
    size++;
  }

  private void putOffset() {
    if (target.layout() == Layout.LIST || target.layout() == Layout.VARIABLE_WIDTH) {
      Memory.putInt(
          target.offsetsAddress() + 4L * size + 4,
          children.length == 0 ? stringBytes : children[0].size);
    }
  }

  /** It reads and writes whole words, for which a page and a vector both have spare bytes. */
  private int readNumber(byte[] bytes, int position) {
    int width = target.width();
    long address = target.dataAddress() + (long) width * size;
    long top = (long) OrderedBytes.WORDS.get(bytes, position);
    if (width <= Long.BYTES) {
      Memory.putLong(address, number(top, width));
      return position + width;
    }
    long last = address + width - Long.BYTES;
    Memory.putLong(last, top ^ Long.MIN_VALUE);
    for (int offset = Long.BYTES; offset < width; offset += Long.BYTES) {
      Memory.putLong(last - offset, (long) OrderedBytes.WORDS.get(bytes, position + offset));
    }
    return position + width;
  }

  private long number(long word, int width) {
    long signed = word ^ Long.MIN_VALUE;
    long bits = holdsFloatingPoint ? OrderedBytes.flipNegative(signed) : signed;
    return bits >>> (Long.SIZE - Byte.SIZE * width);
  }

  private int readString(byte[] bytes, int position) {
    while (true) {
      long word = (long) OrderedBytes.WORDS.get(bytes, position);
      int plain = OrderedBytes.bytesBeforeZero(word);
      // The entry has begun, so it must survive if the buffers move.
      putOffset();
      target.reserveBytes((long) stringBytes + plain + 1, size + 1);
      Memory.putLong(target.dataAddress() + stringBytes, Long.reverseBytes(word));
      stringBytes += plain;
      position += plain;
      if (plain < Long.BYTES) {
        position += 2;
        if (bytes[position - 1] != OrderedBytes.ESCAPE) {
          return position;
        }
        stringBytes++;
      }
    }
  }
}
