package io.sparkragged.formats.internal.tfrecord;

import com.google.protobuf.CodedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Holds a protobuf message until it is complete, since its length must be written before it. */
final class MessageBuffer extends ByteArrayOutputStream {
  /** A large row passes through several buffers, which must not all stay that large. */
  private static final int MAX_KEPT_BYTES = 1 << 20;

  final CodedOutputStream out = CodedOutputStream.newInstance(this);

  void addField(int number, byte[] contents) throws IOException {
    out.writeByteArray(number, contents);
  }

  /** Makes this message a field of another, and starts a new one. */
  void moveTo(MessageBuffer parent, int number) throws IOException {
    out.flush();
    parent.out.writeByteArray(number, buf, 0, count);
    clear();
  }

  /** Writes this message as a record, and starts a new one. */
  void moveToFile(OutputStream file) throws IOException {
    out.flush();
    Framing.write(file, buf, 0, count);
    clear();
  }

  @Override
  public synchronized void write(byte[] bytes, int start, int length) {
    long needed = (long) count + length;
    if (needed > Framing.MAX_RECORD_BYTES) {
      throw new TfRecordException(
          "a row needs %d bytes or more, but a record holds at most %d"
              .formatted(needed, Framing.MAX_RECORD_BYTES));
    }
    super.write(bytes, start, length);
  }

  private void clear() {
    count = 0;
    if (buf.length > MAX_KEPT_BYTES) {
      buf = new byte[0];
    }
  }
}
