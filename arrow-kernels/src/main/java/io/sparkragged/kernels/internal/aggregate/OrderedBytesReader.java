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

  /** Appends the value at a position, and returns the position after it. */
  int read(byte[] bytes, int position) {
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

  private int readNumber(byte[] bytes, int position) {
    int width = target.width();
    long last = target.dataAddress() + (long) width * size + width - 1;
    // A negative float had all its bits flipped, and any other number only its sign.
    int flipped = holdsFloatingPoint && bytes[position] >= 0 ? -1 : 0;
    for (int i = 0; i < width; i++) {
      Memory.putByte(last - i, (byte) (bytes[position + i] ^ (flipped | (i == 0 ? 0x80 : 0))));
    }
    return position + width;
  }

  private int readString(byte[] bytes, int position) {
    int end = stringEnd(bytes, position);
    // The entry has begun, so its validity bit must survive if the buffers move.
    putOffset();
    target.reserveBytes((long) stringBytes + end - position, size + 1);
    for (int next = position; next < end; next += bytes[next] == OrderedBytes.END ? 2 : 1) {
      Memory.putByte(target.dataAddress() + stringBytes++, bytes[next]);
    }
    return end + 2;
  }
}
