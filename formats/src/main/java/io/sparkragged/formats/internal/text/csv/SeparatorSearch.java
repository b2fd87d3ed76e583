package io.sparkragged.formats.internal.text.csv;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Finds all separators of a line, eight characters at a time. Cells are mostly short, so a search
 * for each next one would mispredict a branch for each.
 */
final class SeparatorSearch {
  static final int MAX_LENGTH = 4096;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long LOW_BITS = 0x7f * EACH_BYTE;

  /** Multiplying by this gathers the lowest bit of each byte in the highest byte. */
  private static final long GATHER = 0x0102040810204080L;

  private final byte[] bytes = new byte[MAX_LENGTH + Long.BYTES];
  private final int[] ends = new int[MAX_LENGTH + 1];
  private long spaces;

  /** Returns the position of each separator, and then the line's length. */
  @SuppressWarnings("deprecation") // Each character's low byte is wanted, and not an encoding.
  int[] cellEnds(String line, char separator) {
    int length = line.length();
    line.getBytes(0, length, bytes, 0);
    WORDS.set(bytes, length, -1L);
    long pattern = (separator & 0xff) * EACH_BYTE;
    long low = 0;
    int count = 0;
    for (int block = 0; block < length; block += Long.SIZE) {
      long matches = 0;
      for (int at = 0; at < Math.min(Long.SIZE, length - block); at += Long.BYTES) {
        long word = (long) WORDS.get(bytes, block + at);
        long differences = word ^ pattern;
        long equal = ~(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS);
        matches |= (((equal >>> 7) * GATHER) >>> 56) << at;
        low |= (word - (' ' + 1) * EACH_BYTE) & ~word;
      }
      for (; matches != 0; matches &= matches - 1) {
        int at = block + Long.numberOfTrailingZeros(matches);
        if (at < length && line.charAt(at) == separator) {
          ends[count++] = at;
        }
      }
    }
    spaces = low & ~LOW_BITS;
    ends[count++] = length;
    return Arrays.copyOf(ends, count);
  }

  /** False if the last line has neither a space nor a control character. */
  boolean mayHaveSpaces() {
    return spaces != 0;
  }
}
