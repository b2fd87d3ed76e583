package io.sparkragged.kernels.internal.memory;

import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.jspecify.annotations.Nullable;

/**
 * An Arrow vector, opened for writing. Its buffers only grow, so one instance serves many batches.
 *
 * <p>Unlike Arrow's own allocation, this one does not zero memory: a writer must set every validity
 * bit and offset that it uses. Each buffer has spare bytes at its end, which let writers store
 * whole words and run a little past the last entry without a branch.
 */
public final class Storage {
  public static final int SPARE_BYTES = 64;

  private static final int MAX_CAPACITY = Integer.MAX_VALUE - 2 * SPARE_BYTES;
  private static final ArrowFieldNode EMPTY = new ArrowFieldNode(0, 0);

  private final FieldVector vector;
  private final Layout layout;
  private final int width;
  private final Storage[] children;

  private @Nullable ArrowBuf ownValidity;
  private int capacity = -1;
  private int byteCapacity;
  private long validity;
  private long offsets;
  private long data;

  public Storage(FieldVector vector) {
    this.vector = vector;
    layout = Layout.of(vector);
    width = Layout.width(vector);
    children = layout.children(vector).stream().map(Storage::new).toArray(Storage[]::new);
  }

  public FieldVector vector() {
    return vector;
  }

  public Layout layout() {
    return layout;
  }

  public int width() {
    return width;
  }

  public int childCount() {
    return children.length;
  }

  public Storage child(int ordinal) {
    return children[ordinal];
  }

  public long validityAddress() {
    return validity;
  }

  public long offsetsAddress() {
    return offsets;
  }

  public long dataAddress() {
    return data;
  }

  /** Makes room for {@code entries} in a vector that is written from its start. */
  @SuppressWarnings("ReferenceEquality")
  public void allocate(Layout expected, int expectedWidth, int childCount, int entries) {
    if (layout != expected || width != expectedWidth || children.length != childCount) {
      throw new IllegalArgumentException(vector.getField() + " is not the type of the result");
    }
    if (layout != Layout.NULL && vector.getValidityBuffer() != ownValidity) {
      // The vector's owner has cleared it or moved its buffers away.
      capacity = -1;
      byteCapacity = 0;
    }
    reserve(entries, 0);
  }

  /** Makes room for {@code entries} in all, and keeps the first {@code used}. */
  public void reserve(long entries, int used) {
    if (entries > capacity) {
      reallocate(grow(capacity, entries), byteCapacity, used);
    }
  }

  /**
   * Makes room for variable-width values of {@code bytes} in all, and keeps {@code used} entries.
   */
  public void reserveBytes(long bytes, int used) {
    if (bytes > byteCapacity) {
      reallocate(capacity, grow(byteCapacity, bytes), used);
    }
  }

  /** Declares that the vector, with its children, now holds {@code count} complete entries. */
  public FieldVector finish(int count) {
    markWritten(count);
    vector.setValueCount(count);
    return vector;
  }

  /** Keeps Arrow from filling in offsets that it believes were never written. */
  private void markWritten(int count) {
    reserve(count, 0);
    if (layout == Layout.VARIABLE_WIDTH) {
      ((BaseVariableWidthVector) vector).setLastSet(count - 1);
    } else if (layout == Layout.LIST) {
      ((ListVector) vector).setLastSet(count - 1);
      children[0].markWritten(Memory.getInt(offsets + 4L * count));
    } else {
      for (Storage child : children) {
        child.markWritten(count);
      }
    }
  }

  private static int grow(int current, long needed) {
    if (needed > MAX_CAPACITY) {
      throw new IllegalArgumentException(
          "an Arrow vector cannot hold " + needed + " entries or bytes, only " + MAX_CAPACITY);
    }
    return (int) Math.min(MAX_CAPACITY, Math.max(needed, current + current / 2L));
  }

  private void reallocate(int entries, int bytes, int used) {
    if (layout != Layout.NULL) {
      List<ArrowBuf> buffers = new ArrayList<>();
      try {
        long newValidity = addBuffer(buffers, entries / 8 + 1, validity, (used + 7L) / 8);
        long newOffsets = 0;
        if (layout.hasOffsets()) {
          newOffsets = addBuffer(buffers, 4L * entries, offsets, used == 0 ? 0 : 4L * used + 4);
          Memory.putInt(newOffsets, 0);
        }
        long newData = 0;
        if (layout.hasData()) {
          long usedBytes =
              layout.hasOffsets()
                  ? Math.min(byteCapacity, Memory.getInt(newOffsets + 4L * used))
                  : dataBytes(used);
          newData =
              addBuffer(buffers, layout.hasOffsets() ? bytes : dataBytes(entries), data, usedBytes);
        }
        vector.loadFieldBuffers(EMPTY, buffers);
        ownValidity = vector.getValidityBuffer();
        validity = newValidity;
        offsets = newOffsets;
        data = newData;
      } finally {
        buffers.forEach(ArrowBuf::close);
      }
    }
    capacity = entries;
    byteCapacity = bytes;
  }

  private long dataBytes(int entries) {
    return layout == Layout.BITS ? (entries + 7L) / 8 : (long) entries * width;
  }

  private long addBuffer(List<ArrowBuf> buffers, long bytes, long previous, long keptBytes) {
    ArrowBuf buffer = vector.getAllocator().buffer(bytes + SPARE_BYTES);
    buffers.add(buffer);
    Memory.copy(previous, buffer.memoryAddress(), keptBytes);
    return buffer.memoryAddress();
  }
}
