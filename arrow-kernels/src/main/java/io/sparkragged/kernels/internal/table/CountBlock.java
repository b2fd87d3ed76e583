package io.sparkragged.kernels.internal.table;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * A reader of a block of counted values. A block is a label and then, for each value, its count,
 * its length and its bytes. An integer's bytes are ordered as it is. Readers are ordered by their
 * current value: the more frequent first, then the smaller.
 */
public final class CountBlock {
  static final Comparator<CountBlock> RANK =
      (a, b) ->
          a.count != b.count
              ? Long.compare(b.count, a.count)
              : Arrays.compareUnsigned(a.bytes, a.from, a.to, b.bytes, b.from, b.to);

  final byte[] bytes;
  long count;
  int from;
  int to = Integer.BYTES;

  public CountBlock(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Stands at a value that lies anywhere, to be compared. */
  CountBlock(long count, byte[] bytes, int from, int to) {
    this.count = count;
    this.bytes = bytes;
    this.from = from;
    this.to = to;
  }

  public static int labelOf(byte[] block) {
    return ByteBuffer.wrap(block).getInt();
  }

  /** Moves to the next value, or returns false after the last. */
  public boolean next() {
    if (to == bytes.length) {
      return false;
    }
    count = readNumber();
    int length = (int) readNumber();
    from = to;
    to += length;
    return true;
  }

  public long count() {
    return count;
  }

  /** Returns how many bytes the value has. */
  public int length() {
    return to - from;
  }

  public byte[] string() {
    return Arrays.copyOfRange(bytes, from, to);
  }

  public long integer() {
    return ByteBuffer.wrap(bytes).getLong(from) ^ Long.MIN_VALUE;
  }

  static void putInteger(ByteBuffer bytes, long integer) {
    bytes.putLong(0, integer ^ Long.MIN_VALUE);
  }

  /** Numbers take seven bits from each byte, and all but the last byte are negative. */
  private long readNumber() {
    long number = 0;
    for (int shift = 0; ; shift += 7) {
      byte part = bytes[to++];
      number |= (part & 0x7fL) << shift;
      if (part >= 0) {
        return number;
      }
    }
  }

  /** Writes values into blocks that are small enough for the garbage collector to move. */
  static final class Writer {
    private static final int FULL_BYTES = 128 << 10;
    private static final int MAX_NUMBER_BYTES = 10;

    private final List<byte[]> blocks;
    private byte[] bytes;
    private int size = Integer.BYTES;

    Writer(int label, List<byte[]> blocks) {
      this.blocks = blocks;
      bytes = ByteBuffer.allocate(1024).putInt(label).array();
    }

    void add(long count, byte[] value, int from, int to) {
      int most = size + 2 * MAX_NUMBER_BYTES + to - from;
      if (most > bytes.length) {
        bytes = Arrays.copyOf(bytes, Math.max(most, 2 * size));
      }
      writeNumber(count);
      writeNumber(to - from);
      System.arraycopy(value, from, bytes, size, to - from);
      size += to - from;
      if (size >= FULL_BYTES) {
        flush();
      }
    }

    void flush() {
      if (size > Integer.BYTES) {
        blocks.add(Arrays.copyOf(bytes, size));
        size = Integer.BYTES;
      }
    }

    private void writeNumber(long number) {
      for (; number > 0x7f; number >>>= 7) {
        bytes[size++] = (byte) (number | 0x80);
      }
      bytes[size++] = (byte) number;
    }
  }
}
