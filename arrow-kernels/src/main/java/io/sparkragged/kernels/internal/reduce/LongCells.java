package io.sparkragged.kernels.internal.reduce;

import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Memory;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Exact reductions of integers, which fail on overflow. */
final class LongCells extends Cells {
  private long[] cells = new long[0];

  LongCells(Reduction reduction, NumberType type) {
    super(reduction, type);
  }

  @Override
  public void ensureCapacity(int capacity) {
    if (capacity > cells.length) {
      cells = Arrays.copyOf(cells, grow(cells.length, capacity));
    }
  }

  @Override
  public void reset(int at, int count) {
    long identity =
        switch (reduction) {
          case MIN -> Long.MAX_VALUE;
          case MAX -> Long.MIN_VALUE;
          case PROD -> 1;
          default -> 0;
        };
    Arrays.fill(cells, at, at + count, identity);
  }

  @Override
  public void copy(int at, Column numbers, int from, int count) {
    for (int i = 0; i < count; i++) {
      cells[at + i] = numbers.integer(from + i);
    }
  }

  @Override
  public void combine(int at, Column numbers, int from, int count) {
    for (int i = 0; i < count; i++) {
      cells[at + i] = combine(cells[at + i], numbers.integer(from + i));
    }
  }

  @Override
  void fold(int at, Column numbers, int from, int count) {
    long result = cells[at];
    for (int i = 0; i < count; i++) {
      result = combine(result, numbers.integer(from + i));
    }
    cells[at] = result;
  }

  @Override
  public void finish(int at, int count, long entries) {
    if (entries == 0) {
      Arrays.fill(cells, at, at + count, reduction == Reduction.PROD ? 1 : 0);
    }
  }

  @Override
  public void copyCells(int at, Cells source, int from, int count) {
    System.arraycopy(((LongCells) source).cells, from, cells, at, count);
  }

  @Override
  public long savedBytes(int at, int count) {
    return (long) Long.BYTES * count;
  }

  @Override
  public void save(int at, int count, ByteBuffer state) {
    state.asLongBuffer().put(cells, at, count);
    state.position(state.position() + Long.BYTES * count);
  }

  @Override
  public void combineSaved(int at, int count, ByteBuffer state) {
    for (int i = at; i < at + count; i++) {
      cells[i] = combine(cells[i], state.getLong());
    }
  }

  @Override
  public long touch(int at, int count) {
    long bits = 0;
    for (int i = at; i < at + count; i += CELLS_PER_LINE) {
      bits ^= cells[i];
    }
    return bits;
  }

  @Override
  public double get(int at) {
    return (double) cells[at];
  }

  @Override
  public void writeTo(long address, int at, int count) {
    // Little-endian, and each store's excess is overwritten by the next or lands in spare bytes.
    for (int i = 0; i < count; i++) {
      Memory.putLong(address + (long) type.width() * i, cells[at + i]);
    }
  }

  @Override
  public void copyCell(int at, Cells source, int from) {
    cells[at] = ((LongCells) source).cells[from];
  }

  private long combine(long cell, long number) {
    if (reduction == Reduction.MIN || reduction == Reduction.MAX) {
      return reduction == Reduction.MIN ? Math.min(cell, number) : Math.max(cell, number);
    }
    boolean multiplies = reduction == Reduction.PROD;
    try {
      return multiplies ? Math.multiplyExact(cell, number) : Math.addExact(cell, number);
    } catch (ArithmeticException e) {
      throw new BadRow(
          "integer overflow: "
              + cell
              + (multiplies ? " * " : " + ")
              + number
              + " does not fit into a bigint; cast the values to double");
    }
  }
}
