package io.sparkragged.kernels.internal.memory;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.SmallIntVector;
import org.apache.arrow.vector.TinyIntVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** A borrowed Arrow vector, opened for reading. It is valid until the vector next changes. */
public final class Column {
  private static final Column[] NO_CHILDREN = {};

  private final FieldVector vector;
  private final Layout layout;
  private final int width;
  private final int size;
  private final long validity;
  private final long offsets;
  private final long data;
  private final boolean hasNulls;
  private final Column[] children;
  private @Nullable ByteBuffer dataView;

  public Column(FieldVector vector) {
    this.vector = vector;
    layout = Layout.of(vector);
    width = Layout.width(vector);
    size = vector.getValueCount();
    validity = layout == Layout.NULL ? 0 : vector.getValidityBuffer().memoryAddress();
    offsets = layout.hasOffsets() ? vector.getOffsetBuffer().memoryAddress() : 0;
    data = layout.hasData() ? vector.getDataBuffer().memoryAddress() : 0;
    hasNulls = layout == Layout.NULL || !Bits.allSet(validity, 0, size);
    List<FieldVector> childVectors = layout.children(vector);
    children = childVectors.isEmpty() ? NO_CHILDREN : new Column[childVectors.size()];
    for (int i = 0; i < children.length; i++) {
      children[i] = new Column(childVectors.get(i));
    }
  }

  private Column(Column lists, Column elements) {
    vector = lists.vector;
    layout = lists.layout;
    width = lists.width;
    size = lists.size;
    validity = lists.validity;
    offsets = lists.offsets;
    data = lists.data;
    hasNulls = lists.hasNulls;
    children = new Column[] {elements};
  }

  /** Views lists of structs as lists of one field, which must be NULL wherever its struct is. */
  public Column listsOfField(int ordinal) {
    return new Column(this, elements().child(ordinal));
  }

  /** Opens a vector that must hold signed integers inside exactly {@code depth} lists. */
  public static Column ofIntegers(FieldVector vector, int depth, String name) {
    Column column = new Column(vector);
    if (column.depth() != depth || !column.descend(depth).holdsIntegers()) {
      throw new IllegalArgumentException(
          name + " must be " + "lists of ".repeat(depth) + "integers, not " + vector.getField());
    }
    return column;
  }

  public Field field() {
    return vector.getField();
  }

  public Layout layout() {
    return layout;
  }

  public int width() {
    return width;
  }

  public int size() {
    return size;
  }

  public long validityAddress() {
    return validity;
  }

  public long dataAddress() {
    return data;
  }

  /** Returns fixed-width values as a buffer, or only their first 2 GB, which is all that fits. */
  public ByteBuffer dataView() {
    if (dataView == null) {
      int bytes = (int) Math.min(Integer.MAX_VALUE, (long) size * width);
      dataView = vector.getDataBuffer().nioBuffer(0, bytes);
    }
    return dataView;
  }

  public boolean hasNulls() {
    return hasNulls;
  }

  public boolean hasNulls(int from, int to) {
    return hasNulls && from < to && (layout == Layout.NULL || !Bits.allSet(validity, from, to));
  }

  public boolean isNull(int index) {
    return hasNulls && (layout == Layout.NULL || !Bits.get(validity, index));
  }

  /** Returns a word with a bit set for each NULL among {@code count} entries, 1 to 64 of them. */
  public long nullBits(int from, int count) {
    if (!hasNulls) {
      return 0;
    }
    return Bits.lowest(count) & ~(layout == Layout.NULL ? 0 : Bits.read(validity, from, count));
  }

  /** Returns where a list's elements, or a string's bytes, begin. A NULL entry may span some. */
  public int start(int index) {
    return Memory.getInt(offsets + 4L * index);
  }

  public int end(int index) {
    return start(index + 1);
  }

  public int length(int index) {
    return end(index) - start(index);
  }

  public int childCount() {
    return children.length;
  }

  public Column child(int ordinal) {
    return children[ordinal];
  }

  /** Returns the elements of all lists. */
  public Column elements() {
    return children[0];
  }

  /** Returns how many lists are nested here. A map is an element, not a list. */
  public int depth() {
    return layout == Layout.LIST && !(vector instanceof MapVector) ? 1 + elements().depth() : 0;
  }

  public Column descend(int levels) {
    return levels == 0 ? this : elements().descend(levels - 1);
  }

  public boolean holdsIntegers() {
    return vector instanceof BigIntVector
        || vector instanceof IntVector
        || vector instanceof SmallIntVector
        || vector instanceof TinyIntVector;
  }

  public boolean holdsFloatingPoint() {
    return vector instanceof Float4Vector || vector instanceof Float8Vector;
  }

  public boolean holdsDecimals() {
    return vector instanceof DecimalVector;
  }

  public BigDecimal decimal(int index) {
    return ((DecimalVector) vector).getObject(index);
  }

  /** Reads a signed integer of any width. */
  public long integer(int index) {
    if (width == Integer.BYTES) {
      return Memory.getInt(data + 4L * index);
    } else if (width == Long.BYTES) {
      return Memory.getLong(data + 8L * index);
    }
    return width == Short.BYTES ? Memory.getShort(data + 2L * index) : Memory.getByte(data + index);
  }

  /** Reads an integer, a float or a double. */
  public double number(int index) {
    if (vector instanceof Float4Vector) {
      return Memory.getFloat(data + 4L * index);
    }
    return vector instanceof Float8Vector
        ? Memory.getDouble(data + 8L * index)
        : (double) integer(index);
  }

  /** Tells whether the types are equal but for names and nullability. */
  public boolean hasTypeOf(Column other) {
    if (layout != other.layout || children.length != other.children.length) {
      return false;
    }
    for (int i = 0; i < children.length; i++) {
      if (!children[i].hasTypeOf(other.children[i])) {
        return false;
      }
    }
    return !layout.hasData() || field().getType().equals(other.field().getType());
  }
}
