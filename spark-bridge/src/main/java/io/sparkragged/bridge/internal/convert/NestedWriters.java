package io.sparkragged.bridge.internal.convert;

import io.sparkragged.kernels.internal.memory.Bits;
import io.sparkragged.kernels.internal.memory.Column;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** The {@link ValueWriter}s of arrays, maps and structs. */
final class NestedWriters {
  private NestedWriters() {}

  private abstract static class NestedWriter extends ValueWriter {
    NestedWriter() {
      super(Long.BYTES);
    }

    abstract void appendValue(RowBuffer out, Column column, int index);

    @Override
    final void write(RowBuffer out, int base, int slot, Column column, int index) {
      int position = out.size();
      appendValue(out, column, index);
      putPointer(out, base, slot, position, out.size() - position);
    }
  }

  static final class ArrayWriter extends NestedWriter {
    private final ValueWriter elements;

    ArrayWriter(ValueWriter elements) {
      this.elements = elements;
    }

    @Override
    void appendValue(RowBuffer out, Column lists, int index) {
      elements.writeArray(out, lists.elements(), lists.start(index), lists.end(index));
    }
  }

  /** A map is the size of its array of keys, that array, and the array of its values. */
  static final class MapWriter extends NestedWriter {
    private final ValueWriter keys;
    private final ValueWriter values;

    MapWriter(MapType type) {
      keys = create(type.keyType());
      values = create(type.valueType());
    }

    @Override
    void appendValue(RowBuffer out, Column maps, int index) {
      int position = out.extend(Long.BYTES);
      keys.writeArray(out, maps.elements().child(0), maps.start(index), maps.end(index));
      out.putLong(position, out.size() - position - (long) Long.BYTES);
      values.writeArray(out, maps.elements().child(1), maps.start(index), maps.end(index));
    }
  }

  static final class StructWriter extends NestedWriter {
    private final ValueWriter[] fields;
    private final boolean holdsOnlyNumbers;

    StructWriter(StructType type) {
      fields = new ValueWriter[type.length()];
      Arrays.setAll(fields, i -> create(type.fields()[i].dataType()));
      holdsOnlyNumbers =
          fields.length <= Long.SIZE
              && Arrays.stream(fields).allMatch(ScalarWriters.PrimitiveWriter.class::isInstance);
    }

    /** Structs of numbers all have one size, so they are filled a field at a time. */
    @Override
    void writeSlots(
        RowBuffer out,
        int array,
        int firstSlot,
        Column structs,
        int from,
        int to,
        boolean hasNulls) {
      if (hasNulls || !holdsOnlyNumbers || fields.length == 0) {
        super.writeSlots(out, array, firstSlot, structs, from, to, hasNulls);
        return;
      }
      int count = to - from;
      int size = (1 + fields.length) * Long.BYTES;
      int first = out.extend((long) count * size);
      for (int i = 0; i < count; i++) {
        putPointer(out, array, firstSlot + i * Long.BYTES, first + i * size, size);
        out.putLong(first + i * size, 0);
      }
      for (int field = 0; field < fields.length; field++) {
        Column column = structs.child(field);
        int slot = first + (1 + field) * Long.BYTES;
        if (column.hasNulls(from, to)) {
          for (int i = 0; i < count; i++) {
            out.putLong(slot + i * size, 0);
            fields[field].writeField(out, first + i * size, fields.length, field, column, from + i);
          }
        } else {
          long mask = Bits.lowest(fields[field].slotWidth * Byte.SIZE);
          for (int i = 0; i < count; i++) {
            out.putLong(slot + i * size, column.integer(from + i) & mask);
          }
        }
      }
    }

    @Override
    void appendValue(RowBuffer out, Column structs, int index) {
      int row =
          out.extendWithZeros(
              UnsafeRow.calculateBitSetWidthInBytes(fields.length) + 8L * fields.length);
      for (int i = 0; i < fields.length; i++) {
        fields[i].writeField(out, row, fields.length, i, structs.child(i), index);
      }
    }
  }
}
