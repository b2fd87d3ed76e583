package io.sparkragged.kernels.internal.slices;

import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Layout;
import io.sparkragged.kernels.internal.reduce.Shape;
import io.sparkragged.kernels.internal.reduce.Slices;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of IndexedSlices, opened for reading. Call {@link #check} on a row before anything else
 * but {@link #isNull}.
 *
 * <p>A row with a NULL part counts as NULL. A NULL among its values is skipped, with its index.
 */
public final class IndexedSlicesColumn {
  /** The names of the struct's fields, which a SparseTensor shares. */
  public static final List<String> FIELDS = List.of("indices", "values", "dense_shape");

  private final @Nullable Column struct;
  private final Column indices;
  private final Slices values;
  private final Column shapes;

  /** Rows mostly share one shape, which then is made once. */
  private Shape lastShape = Shape.SCALAR;

  private IndexedSlicesColumn(
      @Nullable Column struct, Column indices, Slices values, Column shapes) {
    requireIntegerLists("indices", indices);
    requireIntegerLists("dense_shape", shapes);
    this.struct = struct;
    this.indices = indices;
    this.values = values;
    this.shapes = shapes;
  }

  /** Opens a struct of the three {@link #FIELDS}, in any order and letter case. */
  public static IndexedSlicesColumn of(Column struct) {
    Column values = field(struct, "values");
    if (values.depth() == 0) {
      throw new IllegalArgumentException("values must be lists, not " + values.field());
    }
    return new IndexedSlicesColumn(
        struct,
        field(struct, "indices"),
        new Slices("values", values),
        field(struct, "dense_shape"));
  }

  public static IndexedSlicesColumn ofParts(Column indices, Slices values, Column denseShapes) {
    return new IndexedSlicesColumn(null, indices, values, denseShapes);
  }

  /** Returns the lists of indices. */
  public Column indices() {
    return indices;
  }

  public Slices values() {
    return values;
  }

  /** Returns the lists of dimensions. */
  public Column denseShapes() {
    return shapes;
  }

  public boolean isNull(int row) {
    return (struct != null && struct.isNull(row))
        || indices.isNull(row)
        || values.rows().isNull(row)
        || shapes.isNull(row);
  }

  /**
   * Checks that a row's indices and values fit each other and its dense shape, and returns the
   * shape of one slice.
   *
   * @throws BadRow if they do not
   */
  public Shape check(int row) {
    Checks.denseShape(shapes, row);
    if (shapes.length(row) != values.rank() + 1) {
      throw new BadRow(
          "dense_shape "
              + describeDenseShape(row)
              + " has "
              + shapes.length(row)
              + " dimensions but "
              + values.name()
              + " has "
              + (values.rank() + 1));
    }
    Checks.sameCount("indices", indices.length(row), values.name(), values.rows().length(row));
    Checks.indices("indices", indices, row, "dense_shape[0]", height(row));
    lastShape = lastShape.orElseRead(shapes.elements(), shapes.start(row) + 1, shapes.end(row));
    values.checkRow(row, lastShape);
    return lastShape;
  }

  /** Returns {@code dense_shape[0]}. */
  public long height(int row) {
    return shapes.elements().integer(shapes.start(row));
  }

  /** Returns the number of a row's indices, those of NULL values included. */
  public int count(int row) {
    return indices.length(row);
  }

  public long index(int row, int position) {
    return indices.elements().integer(indices.start(row) + position);
  }

  /** Returns where a slice begins in {@code values().numbers()}, or -1 if it is NULL. */
  public int firstNumber(int row, int position) {
    int entry = values.rows().start(row) + position;
    return values.isNull(entry) ? -1 : values.firstNumber(entry);
  }

  /** Spells out a row's dense shape for a message, such as {@code [5, 3]}. */
  public String describeDenseShape(int row) {
    return Shape.read(shapes.elements(), shapes.start(row), shapes.end(row)).toString();
  }

  private static Column field(Column struct, String name) {
    if (struct.layout() == Layout.STRUCT && struct.childCount() == FIELDS.size()) {
      for (int i = 0; i < struct.childCount(); i++) {
        if (struct.child(i).field().getName().equalsIgnoreCase(name)) {
          return struct.child(i);
        }
      }
    }
    throw new IllegalArgumentException(
        "IndexedSlices must be a struct of " + FIELDS + ", not " + struct.field());
  }

  private static void requireIntegerLists(String name, Column column) {
    if (column.depth() != 1 || !column.elements().holdsIntegers()) {
      throw new IllegalArgumentException(
          name + " must be lists of integers, not " + column.field());
    }
  }
}
