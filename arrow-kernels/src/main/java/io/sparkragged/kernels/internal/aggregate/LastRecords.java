package io.sparkragged.kernels.internal.aggregate;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The greatest records of one group, side by side in one array. A record is its length, the
 * position of its value within it, and the {@link OrderedBytes} of its key, any tie-breakers and
 * its value.
 */
final class LastRecords {
  static final int HEADER_BYTES = 2 * Integer.BYTES;

  private static final VarHandle INTEGERS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final byte[] NO_BYTES = {};

  private byte[] bytes = NO_BYTES;
  private int used;
  private int count;

  /** Once the group is full: where each record is, with the least on top. */
  private int @Nullable [] heap;

  /** The bytes of records that were replaced by one of another length. */
  private int garbage;

  static void writeHeader(byte[] record, int length, int valuePosition) {
    INTEGERS.set(record, 0, length);
    INTEGERS.set(record, Integer.BYTES, valuePosition);
  }

  static int length(byte[] records, int record) {
    return (int) INTEGERS.get(records, record);
  }

  static int valuePosition(byte[] records, int record) {
    return record + (int) INTEGERS.get(records, record + Integer.BYTES);
  }

  byte[] bytes() {
    return bytes;
  }

  long heapBytes() {
    return States.heapBytes(bytes.length) + (heap == null ? 0 : 4L * count);
  }

  /** Keeps a record if it is among the greatest {@code limit}. */
  void offer(byte[] source, int record, int limit) {
    int length = length(source, record);
    if (count < limit) {
      append(source, record, length);
      count++;
      return;
    } else if (limit == 0) {
      return;
    }
    int[] least = heap == null ? newHeap() : heap;
    heap = least;
    if (compare(source, record, bytes, least[0]) <= 0) {
      return;
    }
    if (length == length(bytes, least[0])) {
      System.arraycopy(source, record, bytes, least[0], length);
    } else {
      garbage += length(bytes, least[0]);
      least[0] = append(source, record, length);
    }
    siftDown(least, 0, count);
    if (garbage > used / 2) {
      bytes = compacted();
      used = bytes.length;
      garbage = 0;
      heap = null;
    }
  }

  /** Returns the records side by side, in no order. */
  byte[] compacted() {
    if (heap == null) {
      return Arrays.copyOf(bytes, used);
    }
    byte[] records = new byte[used - garbage];
    int end = 0;
    for (int record : heap) {
      System.arraycopy(bytes, record, records, end, length(bytes, record));
      end += length(bytes, record);
    }
    return records;
  }

  /** Returns where the records are, from the greatest to the least. */
  int[] descending() {
    int[] records = heap == null ? newHeap() : heap.clone();
    for (int last = count - 1; last > 0; last--) {
      int least = records[0];
      records[0] = records[last];
      records[last] = least;
      siftDown(records, 0, last);
    }
    return records;
  }

  private int append(byte[] source, int record, int length) {
    if (length > bytes.length - used) {
      bytes = States.grow(bytes, (long) used + length);
    }
    System.arraycopy(source, record, bytes, used, length);
    used += length;
    return used - length;
  }

  private int[] newHeap() {
    int[] records = new int[count];
    for (int i = 1; i < count; i++) {
      records[i] = records[i - 1] + length(bytes, records[i - 1]);
    }
    for (int parent = count / 2 - 1; parent >= 0; parent--) {
      siftDown(records, parent, count);
    }
    return records;
  }

  private void siftDown(int[] records, int parent, int size) {
    int record = records[parent];
    while (parent < size / 2) {
      int child = 2 * parent + 1;
      if (child + 1 < size && compare(bytes, records[child + 1], bytes, records[child]) < 0) {
        child++;
      }
      if (compare(bytes, record, bytes, records[child]) <= 0) {
        break;
      }
      records[parent] = records[child];
      parent = child;
    }
    records[parent] = record;
  }

  private static int compare(byte[] left, int leftRecord, byte[] right, int rightRecord) {
    return Arrays.compareUnsigned(
        left,
        leftRecord + HEADER_BYTES,
        leftRecord + length(left, leftRecord),
        right,
        rightRecord + HEADER_BYTES,
        rightRecord + length(right, rightRecord));
  }
}
