package io.sparkragged.formats.internal.parquet.read;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.io.ParquetDecodingException;

/**
 * The bytes of one page, with a spare word after them so that they can be read a word at a time.
 */
final class PageBuffer extends ByteArrayOutputStream {
  static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final byte[] SPARE = new byte[Long.BYTES];

  private int size;

  void load(BytesInput... parts) throws IOException {
    reset();
    for (BytesInput part : parts) {
      part.writeAllTo(this);
    }
    size = count;
    write(SPARE);
  }

  byte[] bytes() {
    return buf;
  }

  @Override
  @SuppressWarnings("UnsynchronizedOverridesSynchronized")
  public int size() {
    return size;
  }

  /** Reads the four bytes that stand before levels and strings. */
  long length(int position) {
    return word(position) & 0xFFFF_FFFFL;
  }

  long word(int position) {
    return (long) WORDS.get(buf, position);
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
