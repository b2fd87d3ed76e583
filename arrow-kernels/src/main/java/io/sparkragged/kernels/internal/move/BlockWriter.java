package io.sparkragged.kernels.internal.move;

import io.sparkragged.kernels.internal.memory.Bits;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Memory;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Packs some rows of a batch into bytes, a column at a time, for {@link BlockReader}.
 *
 * <pre>
 * block      row count, each column
 * column     values | lengths, bytes | lengths, elements | fields; then NULL flags, if any
 * numbers    the least, a width, and each one's distance from the least in that many bytes
 * </pre>
 *
 * <p>Ids and times have few bytes that differ. Leaving out the others here is several times faster
 * than having the shuffle's codec find them. A block lives only as long as its query.
 */
public final class BlockWriter {
  static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  static final long ARRAY_OFFSET = Memory.arrayOffset(byte[].class);

  private byte[] bytes = {};
  private int size;
  private long[] numbers = {};

  /** Takes the rows that {@code rows} lists from {@code from} up to {@code to}. */
  public byte[] write(Column[] columns, int[] rows, int from, int to) {
    size = 0;
    putWord(to - from);
    for (Column column : columns) {
      write(column, rows, from, to - from);
    }
    // The reader takes each number as a whole word.
    putWord(0);
    return Arrays.copyOf(bytes, size);
  }

  private void write(Column column, int[] rows, int from, int count) {
    if (count > numbers.length) {
      numbers = new long[count];
    }
    switch (column.layout()) {
      case NULL -> {
        return;
      }
      case BITS -> {
        for (int i = 0; i < count; i++) {
          numbers[i] = Bits.get(column.dataAddress(), rows[from + i]) ? 1 : 0;
        }
        putValues(column, rows, from, count);
      }
      case FIXED_WIDTH -> writeFixedWidth(column, rows, from, count);
      case VARIABLE_WIDTH -> writeBytes(column, rows, from, count);
      case LIST -> writeLists(column, rows, from, count);
      case STRUCT -> {
        for (int field = 0; field < column.childCount(); field++) {
          write(column.child(field), rows, from, count);
        }
      }
    }
    putWord(column.hasNulls() ? 1 : 0);
    if (column.hasNulls()) {
      for (int i = 0; i < count; i++) {
        numbers[i] = column.isNull(rows[from + i]) ? 1 : 0;
      }
      putNumbers(count);
    }
  }

  private void writeFixedWidth(Column column, int[] rows, int from, int count) {
    int width = column.width();
    for (int offset = 0; offset < width; offset += Long.BYTES) {
      long data = column.dataAddress() + offset;
      if (width < Long.BYTES) {
        for (int i = 0; i < count; i++) {
          numbers[i] = column.integer(rows[from + i]);
        }
      } else {
        for (int i = 0; i < count; i++) {
          numbers[i] = Memory.getLong(data + (long) width * rows[from + i]);
        }
      }
      putValues(column, rows, from, count);
    }
  }

  private void writeBytes(Column column, int[] rows, int from, int count) {
    makeRoom(putLengths(column, rows, from, count));
    for (int i = 0; i < count; i++) {
      long start = column.dataAddress() + column.start(rows[from + i]);
      int length = (int) numbers[i];
      Memory.copyShort(null, start, bytes, ARRAY_OFFSET + size, length);
      size += length;
    }
  }

  private void writeLists(Column column, int[] rows, int from, int count) {
    int[] elements = new int[putLengths(column, rows, from, count)];
    for (int i = 0, next = 0; i < count; i++) {
      for (int element = column.start(rows[from + i]); element < column.end(rows[from + i]); ) {
        elements[next++] = element++;
      }
    }
    write(column.elements(), elements, 0, elements.length);
  }

  private int putLengths(Column column, int[] rows, int from, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
      int length = column.length(rows[from + i]);
      numbers[i] = length;
      sum += length;
    }
    putNumbers(count);
    return sum;
  }

  /** The slot of a NULL holds whatever the memory held before, which must not leave the process. */
  private void putValues(Column column, int[] rows, int from, int count) {
    for (int i = 0; column.hasNulls() && i < count; i++) {
      if (column.isNull(rows[from + i])) {
        numbers[i] = 0;
      }
    }
    putNumbers(count);
  }

  /** Even equal numbers take a byte each, since Spark judges a result's size by its shuffle's. */
  private void putNumbers(int count) {
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      least = Math.min(least, numbers[i]);
      greatest = Math.max(greatest, numbers[i]);
    }
    int width = Long.BYTES - Long.numberOfLeadingZeros((greatest - least) | 1) / Byte.SIZE;
    putWord(least);
    putWord(width);
    makeRoom((long) count * width + Long.BYTES);
    for (int i = 0; i < count; i++) {
      WORDS.set(bytes, size + i * width, numbers[i] - least);
    }
    size += count * width;
  }

  private void putWord(long word) {
    makeRoom(Long.BYTES);
    WORDS.set(bytes, size, word);
    size += Long.BYTES;
  }

  private void makeRoom(long more) {
    if (more > bytes.length - size) {
      long grown = Math.min(Integer.MAX_VALUE - Long.BYTES, 2L * bytes.length);
      bytes = Arrays.copyOf(bytes, Math.toIntExact(Math.max(size + more, grown)));
    }
  }
}
