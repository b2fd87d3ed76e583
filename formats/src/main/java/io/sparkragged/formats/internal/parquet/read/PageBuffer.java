package io.sparkragged.formats.internal.parquet.read;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.io.ParquetDecodingException;

/**
 * The bytes of one page, with a spare word after them so that they can be read a word at a time.
 */
final class PageBuffer {
  static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private byte[] own = {};
  private byte[] bytes = own;
  private int size;

  static byte[] withRoom(byte[] array, int size) {
    return array.length - Long.BYTES >= size
        ? array
        : new byte[Math.addExact(size, size / 16 + Long.BYTES)];
  }

  /** Concatenates the parts. A single part is used in place if its array has room after it. */
  @SuppressWarnings("deprecation")
  void load(BytesInput... parts) throws IOException {
    size = Math.toIntExact(Arrays.stream(parts).mapToLong(BytesInput::size).sum());
    ByteBuffer first = parts[0].toByteBuffer();
    if (parts.length == 1
        && first.hasArray()
        && first.arrayOffset() + first.position() == 0
        && first.array().length - Long.BYTES >= size) {
      bytes = first.array();
      return;
    }
    own = withRoom(own, size);
    bytes = own;
    ByteBuffer target = ByteBuffer.wrap(own).put(first.duplicate());
    for (int i = 1; i < parts.length; i++) {
      target.put(parts[i].toByteBuffer().duplicate());
    }
  }

  byte[] bytes() {
    return bytes;
  }

  int size() {
    return size;
  }

  /** Reads the four-byte length that precedes levels and strings. */
  long length(int position) {
    return word(position) & 0xFFFF_FFFFL;
  }

  long word(int position) {
    return (long) WORDS.get(bytes, position);
  }

  /** Returns the end of {@code length} bytes, after checking that the page has them. */
  int end(int position, long length) {
    if (length < 0 || length > size - position) {
      throw new ParquetDecodingException(
          "a page of " + size + " bytes lacks the " + length + " that it needs at " + position);
    }
    return position + (int) length;
  }
}
