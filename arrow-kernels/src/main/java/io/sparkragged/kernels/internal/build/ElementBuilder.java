package io.sparkragged.kernels.internal.build;

import io.sparkragged.kernels.internal.memory.Layout;
import io.sparkragged.kernels.internal.memory.Storage;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * A builder of computed scalars, which it keeps on the heap. As they take memory at once, it checks
 * the limits before it grows.
 */
public abstract class ElementBuilder implements Builder {
  private final Batch batch;
  private final ArrowType type;
  private final int width;
  private final Validity validity = new Validity();
  private int size;

  /** {@code width} is the bytes of one value, and 0 for booleans. */
  protected ElementBuilder(Batch batch, ArrowType type, int width) {
    this.batch = batch;
    this.type = type;
    this.width = width;
  }

  /** Makes room for {@code capacity} values in all. */
  protected abstract void ensureCapacity(int capacity);

  protected abstract void writeValues(long address, int count);

  /** Appends {@code count} values that the caller then sets, and returns the first one's index. */
  public final int extend(long count) {
    int bytesEach = Math.max(1, width);
    int first = size;
    size += batch.checkRoom(count, bytesEach);
    batch.charge(count * bytesEach);
    ensureCapacity(size);
    return first;
  }

  @Override
  public final long size() {
    return size;
  }

  @Override
  public final void appendNull() {
    validity.setNull(size);
    ensureCapacity(++size);
    batch.charge(Math.max(1, width));
  }

  @Override
  public final void truncate(int newSize) {
    size = newSize;
    validity.truncate(newSize);
  }

  @Override
  public final long mostElementsSince(int first) {
    return (long) size - first;
  }

  @Override
  public final Field field(String name) {
    return Field.nullable(name, type);
  }

  @Override
  public final void writeTo(Storage target) {
    target.allocate(width == 0 ? Layout.BITS : Layout.FIXED_WIDTH, width, 0, size);
    validity.writeTo(target, size);
    writeValues(target.dataAddress(), size);
  }
}
