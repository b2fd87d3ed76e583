package io.sparkragged.kernels.internal.aggregate;

import io.sparkragged.kernels.internal.memory.Storage;
import java.util.Arrays;

/** Counts the elements at each depth of what {@link OrderedBytes} wrote, and writes nothing. */
final class OrderedBytesCounter {
  private final Storage type;
  private final OrderedBytesCounter[] children;
  private long count;

  OrderedBytesCounter(Storage type) {
    this.type = type;
    children = new OrderedBytesCounter[type.childCount()];
    Arrays.setAll(children, i -> new OrderedBytesCounter(type.child(i)));
  }

  /** Counts the value at a position, and returns the position after it. */
  int add(byte[] bytes, int position) {
    count++;
    if (bytes[position++] == OrderedBytes.NULL) {
      return position;
    }
    switch (type.layout()) {
      case BITS -> position++;
      case FIXED_WIDTH -> position += type.width();
      case VARIABLE_WIDTH -> position = OrderedBytesReader.stringEnd(bytes, position) + 2;
      case LIST -> {
        while (bytes[position] != OrderedBytes.END) {
          position = children[0].add(bytes, position);
        }
        position++;
      }
      default -> {
        for (OrderedBytesCounter field : children) {
          position = field.add(bytes, position);
        }
      }
    }
    return position;
  }

  /** Returns the count of the depth that has the most. */
  long most() {
    return Arrays.stream(children).mapToLong(OrderedBytesCounter::most).reduce(count, Math::max);
  }
}
