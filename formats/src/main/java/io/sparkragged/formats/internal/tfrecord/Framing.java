package io.sparkragged.formats.internal.tfrecord;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/**
 * What surrounds each record of a file, little-endian.
 *
 * <pre>
 * length (8)   checksum of the length (4)   data (length)   checksum of the data (4)
 * </pre>
 */
final class Framing {
  static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;
  static final int FOOTER_BYTES = Integer.BYTES;

  /** Protobuf's limit and that of a Java array, less room for the frame. */
  static final int MAX_RECORD_BYTES = Integer.MAX_VALUE - 64;

  private static final int MASK_DELTA = 0xa282ead8;
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Framing() {}

  static void write(OutputStream out, byte[] data, int start, int length) throws IOException {
    byte[] frame = new byte[HEADER_BYTES + FOOTER_BYTES];
    LONGS.set(frame, 0, (long) length);
    putInt(frame, Long.BYTES, checksum(frame, 0, Long.BYTES));
    putInt(frame, HEADER_BYTES, checksum(data, start, length));
    out.write(frame, 0, HEADER_BYTES);
    out.write(data, start, length);
    out.write(frame, HEADER_BYTES, FOOTER_BYTES);
  }

  static long length(byte[] header) {
    return (long) LONGS.get(header, 0);
  }

  /** Whether the first {@code length} bytes are followed by their checksum. */
  static boolean isIntact(byte[] bytes, int length) {
    return checksum(bytes, 0, length) == getInt(bytes, length);
  }

  static int getInt(byte[] bytes, int position) {
    return (int) INTS.get(bytes, position);
  }

  static void putInt(byte[] bytes, int position, int value) {
    INTS.set(bytes, position, value);
  }

  private static int checksum(byte[] bytes, int start, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, start, length);
    return Integer.rotateRight((int) crc.getValue(), 15) + MASK_DELTA;
  }
}
