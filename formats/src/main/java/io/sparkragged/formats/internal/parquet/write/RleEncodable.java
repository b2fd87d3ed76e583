package io.sparkragged.formats.internal.parquet.write;

/**
 * Small integers that can be written in Parquet's RLE/bit-packing hybrid. A whole group can be read
 * from any position; what lies past the end is padding.
 */
interface RleEncodable {
  /** Numbers are packed in groups of this many. */
  int GROUP = 8;

  /** The most groups whose header fits in a byte. */
  int MAX_PACKED_GROUPS = 63;

  int get(int position);

  /** Whether the group that starts here is one number repeated. */
  boolean isUniform(int position);

  /** Where the repeats of a uniform group end, at {@code count} at the latest. */
  int endOfRun(int position, int count);

  /** Packs a group into as many bytes as the numbers have bits, and may overwrite the slack. */
  void pack(int position, byte[] target, int targetPosition);

  static void encode(RleEncodable numbers, int count, int bits, ByteBuilder target) {
    int position = 0;
    while (position < count) {
      if (numbers.isUniform(position)) {
        int end = numbers.endOfRun(position, count);
        target.addVarint((long) (end - position) << 1);
        target.add(numbers.get(position), (bits + Byte.SIZE - 1) / Byte.SIZE);
        position = end;
      } else {
        byte[] packed = target.reserve(1L + (long) MAX_PACKED_GROUPS * bits);
        int header = target.size();
        int groups = 0;
        do {
          numbers.pack(position, packed, header + 1 + groups * bits);
          position += GROUP;
          groups++;
        } while (position < count && groups < MAX_PACKED_GROUPS && !numbers.isUniform(position));
        packed[header] = (byte) (groups << 1 | 1);
        target.resize(header + 1 + groups * bits);
      }
    }
  }

  /** Moves the low bits of each of eight bytes together. */
  static long packBytes(long bytes, int bits) {
    long pairs = (bytes & 0x00FF00FF00FF00FFL) | ((bytes & 0xFF00FF00FF00FF00L) >>> (8 - bits));
    long fours =
        (pairs & 0x0000FFFF0000FFFFL) | ((pairs & 0xFFFF0000FFFF0000L) >>> (16 - 2 * bits));
    return (fours & 0xFFFFFFFFL) | ((fours >>> 32) << (4 * bits));
  }
}
