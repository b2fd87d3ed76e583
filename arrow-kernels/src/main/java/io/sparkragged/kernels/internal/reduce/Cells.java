package io.sparkragged.kernels.internal.reduce;

import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.internal.memory.Column;
import java.nio.ByteBuffer;
import java.util.function.IntUnaryOperator;

/**
 * A flat, growing buffer of running reductions, which every adding kernel and aggregate works on.
 * Integer results are kept exactly, and all others in double precision until they are written.
 */
public abstract sealed class Cells permits DoubleCells, LongCells {
  static final int CELLS_PER_LINE = 8;

  final Reduction reduction;
  final NumberType type;

  Cells(Reduction reduction, NumberType type) {
    this.reduction = reduction;
    this.type = type;
  }

  /** Returns cells whose finished values have the given type. */
  public static Cells of(Reduction reduction, NumberType resultType) {
    return resultType.isInteger()
        ? new LongCells(reduction, resultType)
        : new DoubleCells(reduction, resultType);
  }

  public abstract void ensureCapacity(int capacity);

  /** Starts reductions that have seen nothing yet. */
  public abstract void reset(int at, int count);

  /** Sets each cell to the matching number. */
  public abstract void copy(int at, Column numbers, int from, int count);

  /** Combines each cell with the matching number. */
  public abstract void combine(int at, Column numbers, int from, int count);

  /**
   * Combines consecutive slices of {@code width} numbers, each with the cells of its segment, which
   * begin at {@code at + segment * width}. A negative segment drops its slice.
   */
  public void scatter(
      int at, IntUnaryOperator segmentOf, Column numbers, int from, int slices, int width) {
    for (int slice = 0; slice < slices; slice++) {
      int segment = segmentOf.applyAsInt(slice);
      if (segment >= 0) {
        combine(at + segment * width, numbers, from + slice * width, width);
      }
    }
  }

  /** Combines one cell with all of the numbers. */
  abstract void fold(int at, Column numbers, int from, int count);

  /** Turns reductions over {@code entries} entries each into their results. */
  public abstract void finish(int at, int count, long entries);

  /** Sets cells to those of another buffer of the same result type. */
  public abstract void copyCells(int at, Cells source, int from, int count);

  /** Returns how many bytes {@link #save} takes for these cells. */
  public abstract long savedBytes(int at, int count);

  /** Appends unfinished cells to {@code state}, exactly. */
  public abstract void save(int at, int count, ByteBuffer state);

  /** Combines each cell with the next one that was saved in {@code state}. */
  public abstract void combineSaved(int at, int count, ByteBuffer state);

  /** Reads from each cache line of some cells, and returns a value that depends on all reads. */
  public abstract long touch(int at, int count);

  public abstract double get(int at);

  /** Writes cells as the result type, rounding each once. */
  public abstract void writeTo(long address, int at, int count);

  /** Sets one cell to a cell of other cells with the same result type. */
  public abstract void copyCell(int at, Cells source, int from);

  static int grow(int current, int needed) {
    return (int) Math.min(Integer.MAX_VALUE - 8, Math.max(needed, 2L * current));
  }
}
