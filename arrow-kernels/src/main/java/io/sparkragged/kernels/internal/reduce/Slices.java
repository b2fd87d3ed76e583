package io.sparkragged.kernels.internal.reduce;

import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Memory;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A column whose entries are numbers or slices: rectangular nested lists of numbers with no NULL
 * inside. The numbers of a checked slice lie side by side, which is what lets them be added in
 * bulk.
 */
public final class Slices {
  private final String name;
  private final Column rows;
  private final Column entries;
  private final Column numbers;
  private final int rank;
  private final NumberType type;

  /** Opens the entries of a list column. {@code name} is the argument's, for messages. */
  public Slices(String name, Column rows) {
    this(name, rows, rows.elements());
  }

  private Slices(String name, Column rows, Column entries) {
    this.name = name;
    this.rows = rows;
    this.entries = entries;
    rank = entries.depth();
    numbers = entries.descend(rank);
    type = NumberType.of(name, numbers);
  }

  /** Opens a column in which each row is one slice; the methods on rows do not apply to it. */
  public static Slices ofEachRow(String name, Column column) {
    return new Slices(name, column, column);
  }

  /** Checks that a column holds plain numbers, and returns it. */
  public static Column scalars(String name, Column column) {
    NumberType.of(name, column);
    return column;
  }

  public String name() {
    return name;
  }

  public Column rows() {
    return rows;
  }

  public Column numbers() {
    return numbers;
  }

  public int rank() {
    return rank;
  }

  public NumberType type() {
    return type;
  }

  public boolean isNull(int entry) {
    return entries.isNull(entry);
  }

  /** Returns the shape of a row's first slice, or null if it has none to take the shape from. */
  public @Nullable Shape shapeOfRow(int row) {
    if (rank == 0) {
      return Shape.SCALAR;
    }
    for (int entry = rows.start(row); entry < rows.end(row); entry++) {
      if (!entries.isNull(entry)) {
        return shapeOf(entry);
      }
    }
    return null;
  }

  /** Returns the shape that an entry has along its first elements, without checking the others. */
  public Shape shapeOf(int entry) {
    if (rank == 0) {
      return Shape.SCALAR;
    }
    int[] sizes = new int[rank];
    Column lists = entries;
    for (int axis = 0; axis < rank; axis++) {
      if (lists.isNull(entry)) {
        throw nullInside(axis - 1, 0);
      }
      sizes[axis] = lists.length(entry);
      if (sizes[axis] == 0) {
        break;
      }
      entry = lists.start(entry);
      lists = lists.elements();
    }
    return new Shape(sizes);
  }

  /** Checks that an entry, not NULL itself, has the shape, and returns where its numbers begin. */
  public int locate(int entry, Shape shape) {
    return locateAll(entry, entry + 1, shape);
  }

  /** Like {@link #locate} for a range of entries, whose numbers then follow each other. */
  int locateAll(int from, int to, Shape shape) {
    Column level = entries;
    for (int axis = 0; axis < rank && from < to; axis++) {
      for (int list = from; list < to; list++) {
        if (level.length(list) != shape.size(axis)) {
          throw unequalShapes(shape, axis, level.length(list));
        }
      }
      from = level.start(from);
      to = level.start(to);
      level = level.elements();
      if (level.hasNulls(from, to)) {
        throw nullInside(
            axis,
            (IntStream.range(from, to).filter(level::isNull).findFirst().orElseThrow() - from)
                % shape.size(axis));
      }
    }
    return from;
  }

  /** Checks that each entry of a row is NULL or has the shape. */
  public void checkRow(int row, Shape shape) {
    int end = rows.end(row);
    int from = rank == 0 ? end : rows.start(row);
    while (from < end) {
      int to = nextNull(from, end);
      locateAll(from, to, shape);
      from = to + 1;
    }
  }

  /** Returns the first NULL entry of a range, or the range's end. */
  public int nextNull(int from, int to) {
    int entry = entries.hasNulls() ? from : to;
    while (entry < to && !entries.isNull(entry)) {
      entry++;
    }
    return entry;
  }

  /** Returns where the numbers of a checked entry begin, or 0 if it has none. */
  public int firstNumber(int entry) {
    Column level = entries;
    for (int axis = 0; axis < rank; axis++) {
      if (level.length(entry) == 0) {
        return 0;
      }
      entry = level.start(entry);
      level = level.elements();
    }
    return entry;
  }

  /** Tells whether a range of the numbers holds only zeros. */
  public boolean allZero(int from, int count) {
    for (int i = from; i < from + count; i++) {
      if (numbers.number(i) != 0) {
        return false;
      }
    }
    return true;
  }

  /** Copies a range of the numbers to the start of an array. */
  void read(int from, int count, double[] target) {
    long address = numbers.dataAddress() + (long) type.width() * from;
    if (type == NumberType.FLOAT) {
      for (int i = 0; i < count; i++) {
        target[i] = Memory.getFloat(address + 4L * i);
      }
    } else if (type == NumberType.DOUBLE) {
      for (int i = 0; i < count; i++) {
        target[i] = Memory.getDouble(address + 8L * i);
      }
    } else {
      for (int i = 0; i < count; i++) {
        target[i] = (double) numbers.integer(from + i);
      }
    }
  }

  private BadRow unequalShapes(Shape shape, int axis, int size) {
    return new BadRow(
        "the slices of "
            + name
            + " must all have the shape "
            + shape
            + ", but one has size "
            + size
            + " on axis "
            + axis
            + " and not "
            + shape.exactSize(axis));
  }

  private BadRow nullInside(int axis, int position) {
    return new BadRow(
        "a slice of "
            + name
            + " holds a NULL at position "
            + position
            + " on axis "
            + axis
            + "; only a whole slice may be NULL");
  }
}
