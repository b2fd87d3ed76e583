package io.sparkragged.bridge.internal.convert;

import io.sparkragged.kernels.internal.memory.Bits;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Layout;
import io.sparkragged.kernels.internal.memory.Memory;
import java.math.BigInteger;
import org.apache.spark.sql.types.Decimal;

/** The {@link ValueWriter}s of types that hold no other values. */
final class ScalarWriters {
  /** What a row keeps for a long decimal or a calendar interval, NULL or not. */
  private static final int RESERVED_BYTES = 16;

  private ScalarWriters() {}

  static final class BooleanWriter extends ValueWriter {
    BooleanWriter() {
      super(1);
    }

    @Override
    void write(RowBuffer out, int base, int slot, Column column, int index) {
      out.putByte(slot, (byte) (Bits.get(column.dataAddress(), index) ? 1 : 0));
    }
  }

  static final class PrimitiveWriter extends ValueWriter {
    PrimitiveWriter(int width) {
      super(width);
    }

    @Override
    void write(RowBuffer out, int base, int slot, Column column, int index) {
      // Only a row's slot gets here, and that is a whole word.
      out.putLong(slot, column.integer(index) & Bits.lowest(slotWidth * Byte.SIZE));
    }

    @Override
    void writeSlots(
        RowBuffer out,
        int array,
        int firstSlot,
        Column column,
        int from,
        int to,
        boolean hasNulls) {
      if (column.layout() != Layout.NULL) {
        long source = column.dataAddress() + (long) from * slotWidth;
        out.putNative(firstSlot, source, (long) (to - from) * slotWidth);
      }
      for (int done = 0; hasNulls && done < to - from; done += Long.SIZE) {
        long nulls = out.getLong(array + Long.BYTES + done / Byte.SIZE);
        for (; nulls != 0; nulls &= nulls - 1) {
          out.putZeros(
              firstSlot + (done + Long.numberOfTrailingZeros(nulls)) * slotWidth, slotWidth);
        }
      }
    }
  }

  static final class DecimalWriter extends ValueWriter {
    private final boolean fitsInSlot;

    DecimalWriter(int precision) {
      super(Long.BYTES);
      fitsInSlot = precision <= Decimal.MAX_LONG_DIGITS();
    }

    @Override
    void write(RowBuffer out, int base, int slot, Column column, int index) {
      write(out, base, slot, column.dataAddress() + 16L * index, 0);
    }

    @Override
    void writeInRow(RowBuffer out, int row, int slot, Column column, int index) {
      write(out, row, slot, column.dataAddress() + 16L * index, RESERVED_BYTES);
    }

    @Override
    void writeNullField(RowBuffer out, int row, int slot) {
      if (!fitsInSlot) {
        putPointer(out, row, slot, out.extendWithZeros(RESERVED_BYTES), 0);
      }
    }

    private void write(RowBuffer out, int base, int slot, long address, int reservedBytes) {
      if (fitsInSlot) {
        out.putLong(slot, Memory.getLong(address));
        return;
      }
      java.nio.ByteBuffer bigEndian = java.nio.ByteBuffer.allocate(16);
      bigEndian.putLong(Memory.getLong(address + 8)).putLong(Memory.getLong(address));
      byte[] shortest = new BigInteger(bigEndian.array()).toByteArray();
      int position = out.extendWithZeros(Math.max(reservedBytes, shortest.length));
      out.putBytes(position, shortest);
      putPointer(out, base, slot, position, shortest.length);
    }
  }

  static final class BytesWriter extends ValueWriter {
    private final boolean reservesSpace;

    BytesWriter(boolean reservesSpace) {
      super(Long.BYTES);
      this.reservesSpace = reservesSpace;
    }

    @Override
    void write(RowBuffer out, int base, int slot, Column column, int index) {
      int length = column.length(index);
      int position = out.extend(length);
      long address = column.dataAddress() + column.start(index);
      if (length > Long.BYTES) {
        out.putNative(position, address, length);
      } else if (length > 0) {
        // A result's buffers end in spare bytes, so a whole word can be read.
        out.putLong(position, Memory.getLong(address) & Bits.lowest(Byte.SIZE * length));
      }
      putPointer(out, base, slot, position, length);
    }

    @Override
    void writeNullField(RowBuffer out, int row, int slot) {
      if (reservesSpace) {
        putPointer(out, row, slot, out.extendWithZeros(RESERVED_BYTES), RESERVED_BYTES);
      }
    }
  }
}
