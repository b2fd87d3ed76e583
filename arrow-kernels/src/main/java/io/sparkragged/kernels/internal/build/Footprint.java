package io.sparkragged.kernels.internal.build;

import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Layout;

/**
 * Measures entries without touching their values.
 *
 * <p>Bytes are a slight overestimate of both Arrow's layout and a row format in which every value
 * of variable size has an 8-byte pointer and is padded to 8 bytes, as Spark's is.
 */
public final class Footprint {
  public static final int LIST_BYTES = 32;
  static final int STRING_BYTES = 16;

  private Footprint() {}

  static long structBytes(int fields) {
    return 16 + 8L * fields;
  }

  /** Returns the bytes of each entry, or 0 if that depends on the entry. */
  static int bytesPerEntry(Column column) {
    return switch (column.layout()) {
      case NULL -> Long.BYTES;
      case BITS -> 1;
      case FIXED_WIDTH -> column.width() > Long.BYTES ? column.width() + 8 : column.width();
      default -> 0;
    };
  }

  public static long bytes(Column column, int from, int to) {
    long count = (long) to - from;
    if (count == 0) {
      return 0;
    }
    return switch (column.layout()) {
      case VARIABLE_WIDTH -> count * STRING_BYTES + column.start(to) - column.start(from);
      case LIST ->
          count * LIST_BYTES + bytes(column.elements(), column.start(from), column.start(to));
      case STRUCT -> {
        long bytes = count * structBytes(column.childCount());
        for (int field = 0; field < column.childCount(); field++) {
          bytes += bytes(column.child(field), from, to);
        }
        yield bytes;
      }
      default -> count * bytesPerEntry(column);
    };
  }

  /** Returns the number of columns in a column's tree, itself included. */
  static int nodes(Column column) {
    int nodes = 1;
    for (int i = 0; i < column.childCount(); i++) {
      nodes += nodes(column.child(i));
    }
    return nodes;
  }

  /** Adds the entries of each column in the tree to {@code counts}, which is in pre-order. */
  static void count(Column column, int from, int to, long times, long[] counts, int node) {
    if (from == to) {
      return;
    }
    counts[node++] += (to - from) * times;
    if (column.layout() == Layout.LIST) {
      count(column.elements(), column.start(from), column.start(to), times, counts, node);
      return;
    }
    for (int field = 0; field < column.childCount(); field++) {
      count(column.child(field), from, to, times, counts, node);
      node += nodes(column.child(field));
    }
  }
}
