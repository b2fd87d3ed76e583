package io.sparkragged.kernels.internal;

import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.Builder;
import io.sparkragged.kernels.internal.build.CopyBuilder;
import io.sparkragged.kernels.internal.build.ElementBuilder;
import io.sparkragged.kernels.internal.build.ElementWise;
import io.sparkragged.kernels.internal.build.IntBuilder;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.build.StructBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Memory;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;

/**
 * Reads the structs that MLlib stores its vectors in as lists of doubles, and writes them.
 *
 * <pre>
 * type  size  indices  values
 *    1  NULL     NULL  [5, 6]   is [5, 6]
 *    0     3      [2]  [7]      is [0, 0, 7]
 * </pre>
 */
public final class MlVectors {
  public static final List<String> FIELDS = List.of("type", "size", "indices", "values");

  private static final byte SPARSE = 0;
  private static final byte DENSE = 1;

  private final String name;
  private final Column rows;
  private final Batch batch;
  private final Column kinds;
  private final Column sizes;
  private final Column indices;
  private final Column values;
  private final ElementWise result;

  /** Reads vectors inside any number of lists. */
  MlVectors(String name, Column rows, Batch batch) {
    this.name = name;
    this.rows = rows;
    this.batch = batch;
    Column vectors = rows.descend(rows.depth());
    kinds = vectors.child(0);
    sizes = vectors.child(1);
    indices = vectors.child(2);
    values = vectors.child(3);
    Doubles numbers = new Doubles();
    ListBuilder lists = new ListBuilder(batch, numbers);
    result =
        new ElementWise(
            batch,
            rows.depth(),
            lists,
            (row, from, to) -> {
              for (int vector = from; vector < to; vector++) {
                numbers.append(vector);
                lists.endList();
              }
            });
  }

  /** Makes a dense vector of each list of doubles. */
  public static FieldVector fromLists(FieldVector vector, Batch batch) {
    Column lists = new Column(vector);
    ElementBuilder kinds = new DenseKinds(batch);
    Builder sizes = new IntBuilder(batch);
    Builder indices = new ListBuilder(batch, new IntBuilder(batch));
    CopyBuilder numbers = new CopyBuilder(batch, lists.elements());
    ListBuilder values = new ListBuilder(batch, numbers);
    return batch.buildStructs(
        new StructBuilder(batch, FIELDS, kinds, sizes, indices, values),
        lists::isNull,
        row -> {
          kinds.extend(1);
          sizes.appendNull();
          indices.appendNull();
          numbers.append(lists.start(row), lists.end(row));
          values.endList();
        });
  }

  Builder output() {
    return result.output();
  }

  void appendRow(int row) {
    batch.checkRoom(checkAndCount(rows, row, row + 1, rows.depth()), Double.BYTES);
    result.appendRow(rows, row);
  }

  /** Returns how many numbers the vectors have that lie {@code depth} lists inside a range. */
  private long checkAndCount(Column column, int from, int to, int depth) {
    long count = 0;
    for (int entry = from; entry < to; entry++) {
      if (column.isNull(entry)) {
        continue;
      }
      if (depth > 0) {
        count +=
            checkAndCount(column.elements(), column.start(entry), column.end(entry), depth - 1);
      } else {
        check(entry);
        count += length(entry);
      }
    }
    return count;
  }

  private void check(int vector) {
    if (kinds.isNull(vector) || (kinds.integer(vector) != SPARSE && !isDense(vector))) {
      throw malformed("its type is neither 0 for sparse nor 1 for dense");
    } else if (lacksNumbers(values, vector)) {
      throw malformed("its values are or hold NULL");
    } else if (isDense(vector)) {
      return;
    } else if (sizes.isNull(vector) || sizes.integer(vector) < 0) {
      throw malformed("it is sparse, but its size is NULL or negative");
    } else if (lacksNumbers(indices, vector) || indices.length(vector) != values.length(vector)) {
      throw malformed("it is sparse, but has not one index for each value");
    }
    long least = 0;
    for (int i = indices.start(vector); i < indices.end(vector); i++) {
      long index = indices.elements().integer(i);
      if (index < least || index >= length(vector)) {
        throw malformed(
            "its index %s is out of order, or outside [0, %s)".formatted(index, length(vector)));
      }
      least = index + 1;
    }
  }

  private static boolean lacksNumbers(Column lists, int index) {
    return lists.isNull(index) || lists.elements().hasNulls(lists.start(index), lists.end(index));
  }

  private BadRow malformed(String reason) {
    return new BadRow(name + " holds a malformed vector: " + reason);
  }

  private boolean isDense(int vector) {
    return kinds.integer(vector) == DENSE;
  }

  private long length(int vector) {
    return isDense(vector) ? values.length(vector) : sizes.integer(vector);
  }

  /** Notes which vector goes where, so that the zeros of a sparse one never take any heap. */
  private final class Doubles extends ElementBuilder {
    private int[] vectors = new int[16];
    private int[] starts = new int[16];
    private int noted;

    Doubles() {
      super(batch, new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE), Double.BYTES);
    }

    void append(int vector) {
      int start = extend(length(vector));
      forgetFrom(start);
      if (noted == vectors.length) {
        vectors = Arrays.copyOf(vectors, 2 * noted);
        starts = Arrays.copyOf(starts, 2 * noted);
      }
      vectors[noted] = vector;
      starts[noted++] = start;
    }

    @Override
    protected void ensureCapacity(int capacity) {}

    @Override
    protected void writeValues(long address, int count) {
      forgetFrom(count);
      for (int i = 0; i < noted; i++) {
        write(vectors[i], address + 8L * starts[i]);
      }
    }

    /** Drops the vectors of a row that was refused after they were appended, and empty ones. */
    private void forgetFrom(int start) {
      while (noted > 0 && starts[noted - 1] >= start) {
        noted--;
      }
    }

    private void write(int vector, long address) {
      long source = values.elements().dataAddress() + 8L * values.start(vector);
      if (isDense(vector)) {
        Memory.copy(source, address, 8L * length(vector));
        return;
      }
      Memory.fill(address, 8L * length(vector), (byte) 0);
      for (int i = 0; i < values.length(vector); i++) {
        long index = indices.elements().integer(indices.start(vector) + i);
        Memory.putLong(address + 8L * index, Memory.getLong(source + 8L * i));
      }
    }
  }

  private static final class DenseKinds extends ElementBuilder {
    DenseKinds(Batch batch) {
      super(batch, new ArrowType.Int(Byte.SIZE, true), Byte.BYTES);
    }

    @Override
    protected void ensureCapacity(int capacity) {}

    @Override
    protected void writeValues(long address, int count) {
      Memory.fill(address, count, DENSE);
    }
  }
}
