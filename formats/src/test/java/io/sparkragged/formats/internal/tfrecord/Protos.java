package io.sparkragged.formats.internal.tfrecord;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.CRC32C;
import java.util.zip.GZIPOutputStream;

/** Builds records and files byte by byte, without the code under test. */
final class Protos {
  private Protos() {}

  static byte[] join(byte[]... parts) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Arrays.stream(parts).forEach(out::writeBytes);
    return out.toByteArray();
  }

  static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.replace(" ", ""));
  }

  static byte[] varint(long value) {
    return value >>> 7 == 0
        ? new byte[] {(byte) value}
        : join(new byte[] {(byte) (value | 0x80)}, varint(value >>> 7));
  }

  static byte[] field(int number, byte[]... parts) {
    byte[] contents = join(parts);
    return join(varint(number * 8L + 2), varint(contents.length), contents);
  }

  static byte[] integers(long... values) {
    byte[][] packed = Arrays.stream(values).mapToObj(Protos::varint).toArray(byte[][]::new);
    return values.length == 0 ? field(3) : field(3, field(1, packed));
  }

  static byte[] floatValue(float value) {
    return field(2, field(1, littleEndian(4).putFloat(value).array()));
  }

  static byte[] bytes(byte[] value) {
    return field(1, field(1, value));
  }

  static byte[] text(String value) {
    return bytes(value.getBytes(UTF_8));
  }

  static byte[] entry(String name, byte[]... value) {
    return field(1, field(1, name.getBytes(UTF_8)), field(2, value));
  }

  static byte[] example(byte[]... entries) {
    return field(1, entries);
  }

  static byte[] featureList(String name, byte[]... steps) {
    return field(
        2, entry(name, Arrays.stream(steps).map(step -> field(1, step)).toArray(byte[][]::new)));
  }

  static byte[] header(long length) {
    return checked(littleEndian(8).putLong(length).array());
  }

  static byte[] file(byte[]... records) {
    return join(
        Arrays.stream(records)
            .map(record -> join(header(record.length), checked(record)))
            .toArray(byte[][]::new));
  }

  static byte[] gzip(byte[] plain) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (OutputStream zipped = new GZIPOutputStream(out)) {
      zipped.write(plain);
    }
    return out.toByteArray();
  }

  private static byte[] checked(byte[] data) {
    CRC32C checksum = new CRC32C();
    checksum.update(data);
    int crc = (int) checksum.getValue();
    return join(data, littleEndian(4).putInt(((crc >>> 15) | (crc << 17)) + 0xa282ead8).array());
  }

  private static ByteBuffer littleEndian(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }
}
