package io.sparkragged.kernels.internal.build;

import io.sparkragged.kernels.internal.memory.Layout;
import io.sparkragged.kernels.internal.memory.Memory;
import io.sparkragged.kernels.internal.memory.Storage;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Builds lists: append a list's elements to the inner builder, then call {@link #endList}. */
public final class ListBuilder implements Builder {
  private static final long INT_ARRAY_OFFSET = Memory.arrayOffset(int[].class);

  private final Batch batch;
  private final Builder elements;
  private final Validity validity = new Validity();
  private int[] offsets;
  private int size;

  public ListBuilder(Batch batch, Builder elements) {
    this.batch = batch;
    this.elements = elements;
    offsets = new int[batch.rowCount() + 1];
  }

  /** Returns {@code depth} list builders, outermost first, nested around {@code innermost}. */
  public static ListBuilder[] nest(Batch batch, int depth, Builder innermost) {
    ListBuilder[] levels = new ListBuilder[depth];
    for (int level = depth - 1; level >= 0; level--) {
      levels[level] = new ListBuilder(batch, level == depth - 1 ? innermost : levels[level + 1]);
    }
    return levels;
  }

  public void endList() {
    endListAt(elements.size());
  }

  /** Ends a list before the element {@code end}, for elements that were appended ahead. */
  public void endListAt(long end) {
    if (++size == offsets.length) {
      offsets = Arrays.copyOf(offsets, size + size / 2 + 8);
    }
    // An offset can wrap only in a row past its limits, which is never written.
    offsets[size] = (int) end;
    batch.charge(Footprint.LIST_BYTES);
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public void appendNull() {
    validity.setNull(size);
    endList();
  }

  @Override
  public void truncate(int newSize) {
    size = newSize;
    validity.truncate(newSize);
    elements.truncate(offsets[newSize]);
  }

  @Override
  public long mostElementsSince(int first) {
    return Math.max(size - first, elements.mostElementsSince(offsets[first]));
  }

  @Override
  public Field field(String name) {
    return new Field(
        name, FieldType.nullable(ArrowType.List.INSTANCE), List.of(elements.field("element")));
  }

  @Override
  public void writeTo(Storage target) {
    target.allocate(Layout.LIST, 0, 1, size);
    validity.writeTo(target, size);
    Memory.copy(offsets, INT_ARRAY_OFFSET, null, target.offsetsAddress(), 4L * size + 4);
    elements.writeTo(target.child(0));
  }
}
