package io.sparkragged.formats.internal.tfrecord;

import java.io.IOException;
import java.io.OutputStream;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * A protobuf message that is written from its end. A field's length stands before its contents, so
 * this way it is known when it is needed, without a pass to measure.
 */
final class MessageBuffer {
  private byte[] bytes = new byte[1024];
  private int start = bytes.length;

  int size() {
    return bytes.length - start;
  }

  void clear() {
    start = bytes.length;
  }

  void writeRecordTo(OutputStream out) throws IOException {
    Framing.write(out, bytes, start, size());
  }

  /** Makes a delimited field of all that was prepended since the size was {@code mark}. */
  void wrap(int field, int mark) {
    prependVarint(size() - mark);
    prependVarint((field << 3) | Wire.DELIMITED);
  }

  void prependVarint(long value) {
    int length = (Long.SIZE + 6 - Long.numberOfLeadingZeros(value | 1)) / 7;
    int at = claim(length);
    long rest = value;
    for (int last = at + length - 1; at < last; rest >>>= 7) {
      bytes[at++] = (byte) (rest | 0x80);
    }
    bytes[at] = (byte) rest;
  }

  void prependFloat(float value) {
    int at = claim(Float.BYTES);
    Framing.putInt(bytes, at, Float.floatToRawIntBits(value));
  }

  /** Prepends a whole field that holds a string, which need not be valid text. */
  void prependField(int field, UTF8String value) {
    int mark = size();
    int at = claim(value.numBytes());
    value.writeToMemory(bytes, Platform.BYTE_ARRAY_OFFSET + (long) at);
    wrap(field, mark);
  }

  /** Returns where the new bytes start. It may replace the array. */
  private int claim(int length) {
    if (length > start) {
      grow(length);
    }
    start -= length;
    return start;
  }

  private void grow(int more) {
    int size = size();
    long needed = (long) size + more;
    if (needed > Framing.MAX_RECORD_BYTES) {
      throw new TfRecordException(
          "a row needs %d bytes or more, but a record holds at most %d"
              .formatted(needed, Framing.MAX_RECORD_BYTES));
    }
    byte[] larger = new byte[(int) Math.min(needed + size, Framing.MAX_RECORD_BYTES)];
    System.arraycopy(bytes, start, larger, larger.length - size, size);
    bytes = larger;
    start = larger.length - size;
  }
}
