package io.sparkragged.bridge.internal.convert;

import io.sparkragged.kernels.internal.memory.Bits;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * Reverses the start of a list in Spark's row format. The result has the bytes that Spark would
 * write, on which grouping and joining rely.
 *
 * @param pointers whether a slot holds the place of its value, and not the value
 */
public record ListReverser(int slotWidth, boolean pointers) implements java.io.Serializable {
  private static final int BASE = Platform.LONG_ARRAY_OFFSET;

  /** Returns null for a type whose layout it does not know. */
  public static @Nullable ListReverser of(DataType element) {
    Physical physical = Physical.of(Physical.underlying(element));
    return switch (physical) {
      case BOOLEAN, BYTE, SHORT, INT, LONG, FLOAT, DOUBLE ->
          new ListReverser(physical.slotWidth, false);
      case STRING, BINARY, ARRAY, MAP, STRUCT -> new ListReverser(Long.BYTES, true);
      case NULL, DECIMAL, OPAQUE -> null;
    };
  }

  /** Returns a copy whose first {@code length} entries, at most all of them, are reversed. */
  public UnsafeArrayData reverse(UnsafeArrayData list, int length) {
    int bytes = list.getSizeInBytes();
    long[] words = new long[(bytes + Long.BYTES - 1) / Long.BYTES];
    Platform.copyMemory(list.getBaseObject(), list.getBaseOffset(), words, BASE, bytes);
    int header = UnsafeArrayData.calculateHeaderPortionInBytes(list.numElements());
    reverseNullBits(words, length);
    if (pointers) {
      reverseValues(list, words, header / Long.BYTES, length);
    } else if (slotWidth == Long.BYTES) {
      reverseWords(words, header / Long.BYTES, length);
    } else {
      reverseSlots(words, (long) BASE + header, length);
    }
    UnsafeArrayData result = new UnsafeArrayData();
    result.pointTo(words, BASE, bytes);
    return result;
  }

  /** The bits follow the word that holds the list's size. */
  private static void reverseNullBits(long[] words, int length) {
    long nulls = 0;
    for (int word = 1; word <= (length + Long.SIZE - 1) / Long.SIZE; word++) {
      nulls |= words[word];
    }
    if (nulls == 0) {
      return;
    } else if (length <= Long.SIZE) {
      words[1] = (nulls & ~Bits.lowest(length)) | Long.reverse(nulls) >>> (Long.SIZE - length);
      return;
    }
    for (int low = Long.SIZE, high = Long.SIZE + length - 1; low < high; low++, high--) {
      long differ = (words[low / Long.SIZE] >>> low ^ words[high / Long.SIZE] >>> high) & 1;
      words[low / Long.SIZE] ^= differ << low;
      words[high / Long.SIZE] ^= differ << high;
    }
  }

  private static void reverseWords(long[] words, int first, int length) {
    for (int low = first, high = first + length - 1; low < high; low++, high--) {
      long word = words[low];
      words[low] = words[high];
      words[high] = word;
    }
  }

  private void reverseSlots(long[] words, long first, int length) {
    long high = first + (length - 1L) * slotWidth;
    for (long low = first; low < high; low += slotWidth, high -= slotWidth) {
      if (slotWidth == Integer.BYTES) {
        int value = Platform.getInt(words, low);
        Platform.putInt(words, low, Platform.getInt(words, high));
        Platform.putInt(words, high, value);
      } else {
        for (int i = 0; i < slotWidth; i++) {
          byte value = Platform.getByte(words, low + i);
          Platform.putByte(words, low + i, Platform.getByte(words, high + i));
          Platform.putByte(words, high + i, value);
        }
      }
    }
  }

  /**
   * Values follow the slots in order, padded to words, so the reversed ones fill the same space.
   */
  private static void reverseValues(UnsafeArrayData list, long[] words, int first, int length) {
    Object base = list.getBaseObject();
    reverseWords(words, first, length);
    int next = first + list.numElements();
    for (int slot = first; slot < first + length; slot++) {
      long pointer = words[slot];
      if (pointer != 0) {
        long source = list.getBaseOffset() + (pointer >>> 32);
        int count = ((int) pointer + Long.BYTES - 1) / Long.BYTES;
        words[slot] = ((long) next * Long.BYTES) << 32 | (int) pointer;
        for (int i = 0; i < count; i++) {
          words[next + i] = Platform.getLong(base, source + (long) Long.BYTES * i);
        }
        next += count;
      }
    }
  }
}
