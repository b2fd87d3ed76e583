package io.sparkragged.kernels.internal.build;

import io.sparkragged.kernels.internal.memory.Bits;
import io.sparkragged.kernels.internal.memory.Memory;
import java.util.Arrays;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Builds booleans. */
public final class BooleanBuilder extends ElementBuilder {
  private static final long LONG_ARRAY_OFFSET = Memory.arrayOffset(long[].class);

  private long[] words = new long[1];

  public BooleanBuilder(Batch batch) {
    super(batch, ArrowType.Bool.INSTANCE, 0);
  }

  public void set(int index, boolean value) {
    long bit = 1L << index;
    words[index >>> 6] = (words[index >>> 6] & ~bit) | (value ? bit : 0);
  }

  public void appendRepeated(boolean value, long count) {
    int next = extend(count);
    int end = next + (int) count;
    while (next < end) {
      int bits = Math.min(end - next, Long.SIZE - (next & 63));
      long mask = Bits.lowest(bits) << next;
      words[next >>> 6] = (words[next >>> 6] & ~mask) | (value ? mask : 0);
      next += bits;
    }
  }

  @Override
  protected void ensureCapacity(int capacity) {
    int needed = capacity / Long.SIZE + 1;
    if (needed > words.length) {
      words = Arrays.copyOf(words, Math.max(needed, 2 * words.length));
    }
  }

  @Override
  protected void writeValues(long address, int count) {
    Memory.copy(words, LONG_ARRAY_OFFSET, null, address, (count + 7L) / 8);
  }
}
