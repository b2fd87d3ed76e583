package io.sparkragged.kernels.internal.build;

import io.sparkragged.kernels.internal.memory.Memory;
import java.util.Arrays;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Builds 32-bit integers. */
public final class IntBuilder extends ElementBuilder {
  private static final ArrowType TYPE = new ArrowType.Int(Integer.SIZE, true);
  private static final long INT_ARRAY_OFFSET = Memory.arrayOffset(int[].class);

  private int[] values = new int[0];

  public IntBuilder(Batch batch) {
    super(batch, TYPE, Integer.BYTES);
  }

  public void set(int index, int value) {
    values[index] = value;
  }

  @Override
  protected void ensureCapacity(int capacity) {
    if (capacity > values.length) {
      values = Arrays.copyOf(values, Math.max(capacity, 2 * values.length));
    }
  }

  @Override
  protected void writeValues(long address, int count) {
    Memory.copy(values, INT_ARRAY_OFFSET, null, address, 4L * count);
  }
}
