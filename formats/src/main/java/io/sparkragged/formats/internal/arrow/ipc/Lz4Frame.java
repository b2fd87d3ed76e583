package io.sparkragged.formats.internal.arrow.ipc;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import net.jpountz.xxhash.XXHash32;
import net.jpountz.xxhash.XXHashFactory;

/**
 * Decompresses one LZ4 frame. The blocks that pyarrow and Polars write refer back into each other,
 * which lz4-java refuses. With Arrow's codec, which calls Commons Compress, a whole job takes
 * several times as long.
 *
 * <p>A block is a series of literal bytes, each followed by a match: a copy of earlier output.
 * Every access is checked by the JVM, so a corrupt frame can only end in an exception.
 */
final class Lz4Frame {
  private static final int MAGIC = 0x184D2204;
  private static final int VERSION_AND_DICTIONARY = 0xC1;
  private static final int VERSION_ONE = 0x40;
  private static final int HAS_BLOCK_CHECKSUMS = 0x10;
  private static final int HAS_CONTENT_SIZE = 0x08;
  private static final int HAS_CONTENT_CHECKSUM = 0x04;
  private static final int MIN_MATCH = 4;
  private static final int MORE_LENGTH = 15;

  /** Short copies move this many bytes whatever their length, which saves a loop. */
  private static final int SHORT_COPY = 2 * Long.BYTES;

  private static final XXHash32 HASH = XXHashFactory.safeInstance().hash32();
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final byte[] in;
  private final int size;
  private byte[] out;
  private int read;
  private int written;

  private Lz4Frame(byte[] in, int size) {
    this.in = in;
    this.size = size;
    out = new byte[Codec.capacity(in.length, size)];
  }

  static byte[] decompress(byte[] frame, int size) throws IOException {
    try {
      return new Lz4Frame(frame, size).blocks();
    } catch (IndexOutOfBoundsException e) {
      throw new IOException("a length in the LZ4 frame leads outside it", e);
    }
  }

  private byte[] blocks() throws IOException {
    require(nextInt() == MAGIC, "it is not an LZ4 frame");
    int flags = in[read];
    require((flags & VERSION_AND_DICTIONARY) == VERSION_ONE, "the LZ4 frame is of an unknown kind");
    // The flags, the block size, perhaps the content's size, and a checksum of those.
    read += (flags & HAS_CONTENT_SIZE) == 0 ? 3 : 3 + Long.BYTES;
    for (int header = nextInt(); header != 0; header = nextInt()) {
      int start = read;
      int length = header & Integer.MAX_VALUE;
      Objects.checkFromIndexSize(start, length, in.length);
      if (header < 0) {
        literals(length);
      } else {
        block(start + length);
      }
      if ((flags & HAS_BLOCK_CHECKSUMS) != 0) {
        verify(in, start, length);
      }
    }
    require(written == size, "it holds only " + written);
    if ((flags & HAS_CONTENT_CHECKSUM) != 0) {
      verify(out, 0, size);
    }
    return out;
  }

  private void block(int end) throws IOException {
    while (true) {
      int token = in[read++];
      literals(length((token >> 4) & 0xF));
      if (read >= end) {
        require(read == end, "an LZ4 block runs past its end");
        return;
      }
      int distance = (in[read] & 0xFF) | ((in[read + 1] & 0xFF) << 8);
      read += 2;
      require(distance > 0 && distance <= written, "an LZ4 match starts outside the data");
      match(written - distance, length(token & 0xF) + MIN_MATCH);
    }
  }

  private long length(int first) {
    long length = first;
    for (boolean more = first == MORE_LENGTH; more; ) {
      int next = in[read++] & 0xFF;
      length += next;
      more = next == 0xFF;
    }
    return length;
  }

  private void literals(long length) throws IOException {
    if (length <= SHORT_COPY && Math.min(in.length - read, out.length - written) >= SHORT_COPY) {
      copyShort(in, read);
    } else {
      Objects.checkFromIndexSize(read, length, in.length);
      reserve(length);
      System.arraycopy(in, read, out, written, (int) length);
    }
    read += (int) length;
    written += (int) length;
  }

  private void match(int from, long length) throws IOException {
    if (length <= SHORT_COPY
        && written - from >= Long.BYTES
        && out.length - written >= SHORT_COPY) {
      copyShort(out, from);
      written += (int) length;
      return;
    }
    reserve(length);
    // A match that overlaps its own output repeats it, so each copy can be twice the last.
    for (int end = written + (int) length; written < end; ) {
      int step = Math.min(end - written, written - from);
      System.arraycopy(out, from, out, written, step);
      written += step;
    }
  }

  private void copyShort(byte[] source, int from) {
    LONGS.set(out, written, (long) LONGS.get(source, from));
    LONGS.set(out, written + Long.BYTES, (long) LONGS.get(source, from + Long.BYTES));
  }

  private void reserve(long more) throws IOException {
    if (more > out.length - written) {
      require(more <= size - written, "it holds more");
      out = Arrays.copyOf(out, Codec.capacity(written + more, size));
    }
  }

  private void verify(byte[] bytes, int from, int length) throws IOException {
    require(nextInt() == HASH.hash(bytes, from, length, 0), "the LZ4 checksum does not match");
  }

  private int nextInt() {
    read += Integer.BYTES;
    return ByteBuffer.wrap(in).order(ByteOrder.LITTLE_ENDIAN).getInt(read - Integer.BYTES);
  }

  private static void require(boolean condition, String problem) throws IOException {
    if (!condition) {
      throw new IOException(problem);
    }
  }
}
