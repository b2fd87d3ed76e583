package io.sparkragged.kernels.internal.reduce;

import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Memory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** Reductions in double precision. NaN propagates through all of them. */
public final class DoubleCells extends Cells {
  private double[] cells = new double[0];

  DoubleCells(Reduction reduction, NumberType type) {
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
    double identity =
        switch (reduction) {
          case MIN -> Double.POSITIVE_INFINITY;
          case MAX -> Double.NEGATIVE_INFINITY;
          case PROD -> 1;
          default -> 0;
        };
    Arrays.fill(cells, at, at + count, identity);
  }

  @Override
  public void copy(int at, Column numbers, int from, int count) {
    for (int i = 0; i < count; i++) {
      cells[at + i] = numbers.number(from + i);
    }
  }

  @Override
  public void combine(int at, Column numbers, int from, int count) {
    double[] target = cells;
    if (!adds() || !numbers.holdsFloatingPoint()) {
      for (int i = 0; i < count; i++) {
        target[at + i] = combine(target[at + i], numbers.number(from + i));
      }
    } else if (numbers.width() == Float.BYTES) {
      FloatAdder.FASTEST.add(target, at, numbers, from, count);
    } else {
      long address = numbers.dataAddress() + 8L * from;
      for (int i = 0; i < count; i++) {
        target[at + i] += Memory.getDouble(address + 8L * i);
      }
    }
  }

  @Override
  public void scatter(
      int at, IntUnaryOperator segmentOf, Column numbers, int from, int slices, int width) {
    if (adds() && width == 1) {
      for (int i = 0; i < slices; i++) {
        int segment = segmentOf.applyAsInt(i);
        if (segment >= 0) {
          cells[at + segment] += numbers.number(from + i);
        }
      }
    } else if (adds() && numbers.holdsFloatingPoint() && numbers.width() == Float.BYTES) {
      for (int i = 0; i < slices; i++) {
        int segment = segmentOf.applyAsInt(i);
        if (segment >= 0) {
          FloatAdder.FASTEST.add(cells, at + segment * width, numbers, from + i * width, width);
        }
      }
    } else {
      super.scatter(at, segmentOf, numbers, from, slices, width);
    }
  }

  @Override
  void fold(int at, Column numbers, int from, int count) {
    double result = cells[at];
    for (int i = 0; i < count; i++) {
      result = combine(result, numbers.number(from + i));
    }
    cells[at] = result;
  }

  @Override
  public void finish(int at, int count, long entries) {
    if (entries == 0) {
      Arrays.fill(cells, at, at + count, reduction == Reduction.PROD ? 1 : 0);
    } else if (reduction == Reduction.MEAN || reduction == Reduction.SQRT_N) {
      double divisor = reduction == Reduction.MEAN ? (double) entries : Math.sqrt((double) entries);
      for (int i = at; i < at + count; i++) {
        cells[i] /= divisor;
      }
    }
  }

  @Override
  public void copyCells(int at, Cells source, int from, int count) {
    System.arraycopy(((DoubleCells) source).cells, from, cells, at, count);
  }

  @Override
  public long savedBytes(int at, int count) {
    return Long.BYTES + (long) usedBytes(at, count) * count;
  }

  /**
   * Sums of floats end in zero bytes, which are left out: they would make the shuffle larger, and
   * its compression slow. The header is a word so that the first cell, too, can be moved as one.
   */
  @Override
  public void save(int at, int count, ByteBuffer state) {
    int used = usedBytes(at, count);
    int header = state.position();
    // Backwards, each store's zeros are overwritten by the next.
    for (int i = count; i > 0; i--) {
      state.putDouble(header + used * i, cells[at + i - 1]);
    }
    state.putLong(header, used).position(header + Long.BYTES + used * count);
  }

  @Override
  public void combineSaved(int at, int count, ByteBuffer state) {
    int header = state.position();
    int used = (int) state.getLong(header);
    long mask = -1L << (Byte.SIZE * (Long.BYTES - used));
    boolean adds = adds();
    for (int i = 0; i < count; i++) {
      double saved = Double.longBitsToDouble(state.getLong(header + used * (i + 1)) & mask);
      cells[at + i] = adds ? cells[at + i] + saved : combine(cells[at + i], saved);
    }
    state.position(header + Long.BYTES + used * count);
  }

  private int usedBytes(int at, int count) {
    long bits = Long.MIN_VALUE;
    for (int i = at; i < at + count; i++) {
      bits |= Double.doubleToRawLongBits(cells[i]);
    }
    return Long.BYTES - Long.numberOfTrailingZeros(bits) / Byte.SIZE;
  }

  @Override
  public long touch(int at, int count) {
    long bits = 0;
    for (int i = at; i < at + count; i += CELLS_PER_LINE) {
      bits ^= Double.doubleToRawLongBits(cells[i]);
    }
    return bits;
  }

  @Override
  public double get(int at) {
    return cells[at];
  }

  @Override
  public void writeTo(long address, int at, int count) {
    if (type == NumberType.FLOAT) {
      for (int i = 0; i < count; i++) {
        Memory.putFloat(address + 4L * i, (float) cells[at + i]);
      }
    } else {
      for (int i = 0; i < count; i++) {
        Memory.putDouble(address + 8L * i, cells[at + i]);
      }
    }
  }

  @Override
  public void copyCell(int at, Cells source, int from) {
    cells[at] = source.get(from);
  }

  public void set(int at, double value) {
    cells[at] = value;
  }

  private boolean adds() {
    return reduction == Reduction.SUM
        || reduction == Reduction.MEAN
        || reduction == Reduction.SQRT_N;
  }

  private double combine(double cell, double number) {
    if (adds()) {
      return cell + number;
    } else if (reduction == Reduction.PROD) {
      return cell * number;
    }
    return reduction == Reduction.MIN ? Math.min(cell, number) : Math.max(cell, number);
  }
}
