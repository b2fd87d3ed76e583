package io.sparkragged.kernels.internal.build;

import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Memory;
import java.util.Arrays;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Builds 64-bit integers: indices, lengths and shapes. */
public final class LongBuilder extends ElementBuilder {
  private static final ArrowType TYPE = new ArrowType.Int(Long.SIZE, true);
  private static final long LONG_ARRAY_OFFSET = Memory.arrayOffset(long[].class);

  private long[] values = new long[0];

  public LongBuilder(Batch batch) {
    super(batch, TYPE, Long.BYTES);
  }

  public void set(int index, long value) {
    values[index] = value;
  }

  public void append(long value) {
    set(extend(1), value);
  }

  /** Appends a range of a column of integers, none of them NULL. */
  public void appendAll(Column integers, int from, int to) {
    int first = extend(to - from);
    for (int i = from; i < to; i++) {
      values[first + i - from] = integers.integer(i);
    }
  }

  @Override
  protected void ensureCapacity(int capacity) {
    if (capacity > values.length) {
      values = Arrays.copyOf(values, Math.max(capacity, 2 * values.length));
    }
  }

  @Override
  protected void writeValues(long address, int count) {
    Memory.copy(values, LONG_ARRAY_OFFSET, null, address, 8L * count);
  }
}
