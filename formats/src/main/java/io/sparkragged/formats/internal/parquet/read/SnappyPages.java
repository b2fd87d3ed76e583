package io.sparkragged.formats.internal.parquet.read;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;

/**
 * Uncompresses Snappy. Numbers compress to a literal and a copy of a few bytes each, in an order
 * that cannot be predicted, and that takes Snappy's libraries most of a scan's time. Here input and
 * output share one array, so that both kinds are the same move and need no branch.
 */
final class SnappyPages {
  private static final int LITERAL = 0;
  private static final int SHORT_MOVE = 2 * Long.BYTES;

  /** A tag's length in the low byte, and above it the bits of the distance that the tag holds. */
  private static final int[] TAGS = IntStream.range(0, 256).map(SnappyPages::describe).toArray();

  /** No tag makes more than 64 bytes out of 3. */
  private static final int MAX_EXPANSION = 22;

  private byte[] bytes = {};
  private int in;
  private int out;

  /** Returns an array that begins with the page, and is valid until the next call. */
  byte[] uncompress(ByteBuffer compressed, int size) throws IOException {
    long needed = (long) size + compressed.remaining() + 2 * SHORT_MOVE;
    if (size < 0
        || size > (long) MAX_EXPANSION * compressed.remaining()
        || needed > Integer.MAX_VALUE - SHORT_MOVE) {
      throw corrupt(size);
    }
    if (bytes.length < needed) {
      bytes = new byte[(int) Math.min(Integer.MAX_VALUE - SHORT_MOVE, needed + needed / 8)];
    }
    out = 0;
    in = size + SHORT_MOVE;
    int end = in + compressed.remaining();
    compressed.get(bytes, in, compressed.remaining());
    if (readSize() != size) {
      throw corrupt(size);
    }
    for (moveShortOnes(end, size); in < end && out <= size; moveShortOnes(end, size)) {
      moveOne(end, size);
    }
    if (in != end || out != size) {
      throw corrupt(size);
    }
    return bytes;
  }

  private long readSize() {
    long size = 0;
    byte part = -1;
    for (int shift = 0; part < 0 && shift < Integer.SIZE; shift += 7) {
      part = bytes[in++];
      size |= (part & 0x7FL) << shift;
    }
    return size;
  }

  /** Goes on until a move is long, overlaps itself or is wrong. */
  private void moveShortOnes(int end, int size) {
    byte[] buffer = bytes;
    int next = in;
    int written = out;
    while (next < end && written <= size) {
      int word = (int) (long) PageBuffer.WORDS.get(buffer, next);
      int kind = word & 3;
      int isLiteral = (kind - 1) >> 31;
      int tag = TAGS[word & 0xFF];
      int length = tag & 0xFF;
      int distance = (tag & ~0xFF) | ((word >>> 8) & ~(-1 << (kind << 3)));
      int wrongCopy = (distance - length) | (written - distance) | (2 - kind);
      if (((SHORT_MOVE - length) | (wrongCopy & ~isLiteral)) < 0) {
        break;
      }
      int from = ((next + 1) & isLiteral) | ((written - distance) & ~isLiteral);
      long first = (long) PageBuffer.WORDS.get(buffer, from);
      long second = (long) PageBuffer.WORDS.get(buffer, from + Long.BYTES);
      PageBuffer.WORDS.set(buffer, written, first);
      PageBuffer.WORDS.set(buffer, written + Long.BYTES, second);
      written += length;
      next += 1 + kind + ((((word & 0xFF) >>> 2) + 1) & isLiteral);
    }
    in = next;
    out = written;
  }

  private void moveOne(int end, int size) throws IOException {
    int kind = bytes[in] & 3;
    int tag = TAGS[bytes[in++] & 0xFF];
    long length = tag & 0xFF;
    if (kind == LITERAL) {
      length = length > 60 ? readNumber((int) length - 60) + 1 : length;
      if (length > end - in || length > size - out) {
        throw corrupt(size);
      }
      System.arraycopy(bytes, in, bytes, out, (int) length);
      in += (int) length;
    } else {
      long distance = (tag & ~0xFF) | readNumber(kind == 3 ? Integer.BYTES : kind);
      if (distance == 0 || distance > out || length > size - out) {
        throw corrupt(size);
      }
      // A copy may repeat its own output, and each step doubles what there is to repeat.
      int from = out - (int) distance;
      for (int done = 0; done < length; done += (int) distance + done) {
        System.arraycopy(
            bytes, from, bytes, out + done, (int) Math.min(distance + done, length - done));
      }
    }
    out += (int) length;
  }

  private long readNumber(int byteCount) {
    long number = (long) PageBuffer.WORDS.get(bytes, in) & ~(-1L << (Byte.SIZE * byteCount));
    in += byteCount;
    return number;
  }

  private static int describe(int tag) {
    return (tag & 3) == 1 ? (4 + ((tag >>> 2) & 7)) | ((tag >>> 5) << 8) : 1 + (tag >>> 2);
  }

  private static IOException corrupt(int size) {
    return new IOException(
        "a page is no Snappy data of the " + size + " bytes that its header says");
  }
}
