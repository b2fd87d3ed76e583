package io.sparkragged.bridge.internal.convert;

import io.sparkragged.kernels.internal.memory.Column;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/**
 * Copies Arrow values of one type into Spark's row format.
 *
 * <p>Rows and arrays both start with a bit for each NULL and a slot for each value. A value of
 * variable size follows those, and its slot holds its offset from the start of the row or array and
 * its size. The bytes must be exactly those that Spark would write, or equal values would fall into
 * different groups.
 */
public abstract class ValueWriter {
  final int slotWidth;

  ValueWriter(int slotWidth) {
    this.slotWidth = slotWidth;
  }

  public static ValueWriter create(DataType declared) {
    DataType type = Physical.underlying(declared);
    Physical physical = Physical.of(type);
    return switch (physical) {
      case BOOLEAN -> new ScalarWriters.BooleanWriter();
      case NULL, BYTE, SHORT, INT, LONG, FLOAT, DOUBLE ->
          new ScalarWriters.PrimitiveWriter(physical.slotWidth);
      case DECIMAL -> new ScalarWriters.DecimalWriter(((DecimalType) type).precision());
      case STRING, BINARY, OPAQUE ->
          new ScalarWriters.BytesWriter(type instanceof CalendarIntervalType);
      case ARRAY -> new NestedWriters.ArrayWriter(create(((ArrayType) type).elementType()));
      case MAP -> new NestedWriters.MapWriter((MapType) type);
      case STRUCT -> new NestedWriters.StructWriter((StructType) type);
    };
  }

  /**
   * Writes one entry as a field of a row.
   *
   * @param row the position of the row, whose bit for this field may be in either state
   * @param fieldCount the number of the row's fields; this field's slot must be zero
   */
  public final void writeField(
      RowBuffer out, int row, int fieldCount, int ordinal, Column column, int index) {
    int slot = row + UnsafeRow.calculateBitSetWidthInBytes(fieldCount) + Long.BYTES * ordinal;
    int nullWord = row + (ordinal >>> 6) * Long.BYTES;
    if (column.isNull(index)) {
      out.putLong(nullWord, out.getLong(nullWord) | 1L << ordinal);
      writeNullField(out, row, slot);
    } else {
      out.putLong(nullWord, out.getLong(nullWord) & ~(1L << ordinal));
      writeInRow(out, row, slot, column, index);
    }
  }

  /** Writes some entries as an array, to a zeroed field of the row at the buffer's start. */
  public final void writeArrayField(
      RowBuffer out, int fieldCount, int ordinal, Column elements, int from, int to) {
    int slot = UnsafeRow.calculateBitSetWidthInBytes(fieldCount) + Long.BYTES * ordinal;
    int position = out.size();
    writeArray(out, elements, from, to);
    putPointer(out, 0, slot, position, out.size() - position);
  }

  /** Writes an entry that is not NULL to a zeroed slot of the row or array at {@code base}. */
  abstract void write(RowBuffer out, int base, int slot, Column column, int index);

  /** Rows reserve space for some types, so that they can be updated in place. */
  void writeInRow(RowBuffer out, int row, int slot, Column column, int index) {
    write(out, row, slot, column, index);
  }

  void writeNullField(RowBuffer out, int row, int slot) {}

  /** Appends the entries {@code from} up to {@code to} as an {@code UnsafeArrayData}. */
  final void writeArray(RowBuffer out, Column column, int from, int to) {
    int count = to - from;
    int headerBytes = UnsafeArrayData.calculateHeaderPortionInBytes(count);
    int array = out.extend(headerBytes + (long) count * slotWidth);
    out.putLong(array, count);
    boolean hasNulls = false;
    for (int done = 0; done < count; done += Long.SIZE) {
      long nulls = column.nullBits(from + done, Math.min(Long.SIZE, count - done));
      out.putLong(array + Long.BYTES + done / Byte.SIZE, nulls);
      hasNulls |= nulls != 0;
    }
    writeSlots(out, array, array + headerBytes, column, from, to, hasNulls);
  }

  /** Sets every slot of an array; those of NULL elements to zero. */
  void writeSlots(
      RowBuffer out, int array, int firstSlot, Column column, int from, int to, boolean hasNulls) {
    if (hasNulls) {
      out.putZeros(firstSlot, (to - from) * slotWidth);
    }
    for (int index = from; index < to; index++) {
      if (!hasNulls || !column.isNull(index)) {
        write(out, array, firstSlot + (index - from) * slotWidth, column, index);
      }
    }
  }

  static void putPointer(RowBuffer out, int base, int slot, int position, int size) {
    out.putLong(slot, (long) (position - base) << 32 | size);
  }
}
