package io.sparkragged.kernels.internal.table;

import static io.sparkragged.kernels.internal.table.LongIndex.ABSENT;

import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.BooleanBuilder;
import io.sparkragged.kernels.internal.build.ElementWise;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.memory.Bits;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Layout;
import io.sparkragged.kernels.internal.memory.Memory;
import io.sparkragged.kernels.internal.reduce.DoubleCells;
import io.sparkragged.kernels.internal.reduce.FloatAdder;
import io.sparkragged.kernels.internal.reduce.NumberType;
import io.sparkragged.kernels.internal.reduce.Shape;
import io.sparkragged.kernels.internal.reduce.SliceBuilder;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.function.ObjIntConsumer;
import org.apache.arrow.vector.FieldVector;

/**
 * An embedding table in flat arrays. An instance is immutable, and threads may share it. A repeated
 * id or a faulty vector fails only the rows that ask for it, in the words of the join that serves
 * large tables.
 *
 * <pre>
 * table {0: [1, 2], 5: [3, 0]}   lookup [5, 0]   gives [[3, 0], [1, 2]]
 *                                bag [5, 0]      gives [4, 2]
 * </pre>
 */
public final class Embeddings implements Serializable {
  /** About what a row takes beside its numbers. */
  public static final int BYTES_PER_ID = 32;

  private static final long serialVersionUID = 1L;
  private static final long BYTES = Memory.arrayOffset(byte[].class);
  private static final int IS_NULL = -1;
  private static final int HOLDS_NULL = -2;
  private static final int NUMBERS_PER_CACHE_LINE = 16;
  private static final int PREFETCHED_NUMBERS = 64;

  private final String vectorName;
  private final long height;
  private final int width;
  private final NumberType type;
  private final LongIndex index;

  /** How many rows have each id. */
  private final int[] copies;

  /** Each vector's length, {@link #IS_NULL} or {@link #HOLDS_NULL}. */
  private final int[] lengths;

  /** The vectors lie end to end in one of these, and the other is empty. */
  private final float[] floats;

  private final double[] doubles;

  /**
   * The number of each id's vector, or {@link LongIndex#ABSENT} if it has no whole one. It saves
   * four cache misses for each id, and covers the ids up to twice the number of rows.
   */
  private final int[] wholeVectors;

  /** Takes the blocks that {@link #pack} made, of floats or of doubles. */
  public Embeddings(
      List<byte[]> blocks, NumberType type, String vectorName, long height, int width) {
    this.vectorName = vectorName;
    this.height = height;
    this.width = width;
    this.type = type;
    int rows = Math.toIntExact(blocks.stream().mapToLong(Embeddings::rowsOf).sum());
    index = new LongIndex(rows);
    copies = new int[rows];
    lengths = new int[rows];
    int count = Math.multiplyExact(rows, width);
    floats = new float[type == NumberType.FLOAT ? count : 0];
    doubles = new double[count - floats.length];
    blocks.forEach(this::store);
    wholeVectors = new int[(int) Math.min(height, 2L * rows)];
    Arrays.fill(wholeVectors, ABSENT);
    for (int vector = 0; vector < index.size(); vector++) {
      long id = index.key(vector);
      if (id >= 0 && id < wholeVectors.length && copies[vector] == 1 && lengths[vector] == width) {
        wholeVectors[(int) id] = vector;
      }
    }
  }

  /**
   * Packs rows of a table: their count, then each one's id, length and, if it is whole, its vector.
   * The others stay behind, or a wrong width could bring any number of bytes.
   */
  public static byte[] pack(Column ids, Column vectors, int width) {
    Column numbers = vectors.elements();
    long most = Math.min(numbers.size(), (long) ids.size() * width) * numbers.width();
    byte[] bytes = new byte[Math.toIntExact(Integer.BYTES + 12L * ids.size() + most)];
    ByteBuffer block = ByteBuffer.wrap(bytes).putInt(ids.size());
    for (int row = 0; row < ids.size(); row++) {
      int length = vectors.isNull(row) ? IS_NULL : vectors.length(row);
      if (length == width && numbers.hasNulls(vectors.start(row), vectors.end(row))) {
        length = HOLDS_NULL;
      }
      // No row can ask for a negative id.
      block.putLong(ids.isNull(row) ? -1 : ids.integer(row)).putInt(length);
      if (length == width) {
        long from = numbers.dataAddress() + (long) vectors.start(row) * numbers.width();
        int size = width * numbers.width();
        Memory.copy(null, from, bytes, BYTES + block.position(), size);
        block.position(block.position() + size);
      }
    }
    return bytes;
  }

  public static int rowsOf(byte[] block) {
    return ByteBuffer.wrap(block).getInt();
  }

  /** Gives the vector of each id, alone or inside any number of lists. A NULL list stays NULL. */
  public FieldVector lookup(FieldVector idLists, Skipping skipping, Batch batch) {
    int depth = new Column(idLists).depth();
    Column rows = Column.ofIntegers(idLists, depth, "ids");
    SliceBuilder vectors = new SliceBuilder(batch, 1, Reduction.SUM, type);
    if (depth == 0) {
      return batch.build(
          vectors.output(), rows::isNull, row -> append(vectors, rows, row, row + 1, skipping));
    }
    // The innermost lists count as the values, since a NULL inside one is an error.
    Column ids = rows.descend(depth - 1);
    ListBuilder lists = new ListBuilder(batch, vectors.output());
    ElementWise result =
        new ElementWise(
            batch,
            depth - 1,
            lists,
            (row, from, to) -> {
              for (int list = from; list < to; list++) {
                append(vectors, ids.elements(), ids.start(list), ids.end(list), skipping);
                lists.endList();
              }
            });
    return batch.build(result.output(), rows::isNull, row -> result.appendRow(rows, row));
  }

  /** Tells for each id of a list whether the table has a row for it, be that whole or not. */
  public FieldVector contains(FieldVector idLists, Batch batch) {
    Column rows = Column.ofIntegers(idLists, 1, "ids");
    BooleanBuilder found = new BooleanBuilder(batch);
    ElementWise result =
        new ElementWise(
            batch,
            1,
            found,
            (row, from, to) -> {
              int next = found.extend(to - from);
              for (int entry = from; entry < to; entry++) {
                long id = rows.elements().integer(entry);
                found.set(next++, isInRange(id) && index.find(id) != ABSENT);
              }
            });
    return batch.build(result.output(), rows::isNull, row -> result.appendRow(rows, row));
  }

  /** Gives the sum, mean or {@code sqrt_n} of each row's vectors. NULL counts as an empty list. */
  public FieldVector bag(FieldVector idLists, Reduction combiner, Skipping skipping, Batch batch) {
    Column ids = Column.ofIntegers(idLists, 1, "ids");
    Column entries = ids.elements();
    return pool(
        batch,
        (sums, row) -> {
          int first = ids.start(row);
          int[] vectors = new int[length(ids, row)];
          int count = 0;
          for (int i = 0; i < vectors.length; i++) {
            vectors[count] = find(id(entries, first + i), skipping);
            count += vectors[count] == ABSENT ? 0 : 1;
          }
          addAll(sums, vectors, count, position -> 1);
          double divisor = divisor(combiner, count, count);
          for (int i = 0; i < width && count > 0; i++) {
            sums[i] /= divisor;
          }
        });
  }

  /**
   * Like {@link #bag}, with a weight for each id. A divisor of 0 gives zeros. Of boolean weights,
   * true is 1, and false skips its id.
   */
  public FieldVector weightedBag(
      FieldVector idLists,
      String idsName,
      FieldVector weightLists,
      String weightsName,
      Reduction combiner,
      Skipping skipping,
      Batch batch) {
    Column ids = Column.ofIntegers(idLists, 1, "ids");
    Column weightRows = new Column(weightLists);
    Column weights = weightRows.elements();
    boolean isMask = weights.layout() == Layout.BITS;
    return pool(
        batch,
        (sums, row) -> {
          int length = length(ids, row);
          if (length != length(weightRows, row)) {
            throw new BadRow(
                "'%s' has %s entries but '%s' has %s; they must be equally long"
                    .formatted(idsName, length, weightsName, length(weightRows, row)));
          }
          int[] vectors = new int[length];
          double[] kept = new double[length];
          int count = 0;
          double total = 0;
          double squares = 0;
          for (int i = 0; i < length; i++) {
            long id = id(ids.elements(), ids.start(row) + i);
            int at = weightRows.start(row) + i;
            if (weights.isNull(at)) {
              throw new BadRow("the weight of id " + id + " is NULL");
            }
            int vector =
                isMask && !Bits.get(weights.dataAddress(), at) ? ABSENT : find(id, skipping);
            if (vector != ABSENT) {
              double weight = isMask ? 1 : weights.number(at);
              vectors[count] = vector;
              kept[count++] = weight;
              total += weight;
              squares += weight * weight;
            }
          }
          double divisor = divisor(combiner, total, squares);
          if (divisor != 0) {
            addAll(sums, vectors, count, position -> kept[position] / divisor);
          }
        });
  }

  private void append(SliceBuilder result, Column ids, int from, int to, Skipping skipping) {
    int at = result.append(new Shape(new int[] {width}), to - from);
    DoubleCells cells = (DoubleCells) result.cells();
    for (int entry = from; entry < to; entry++) {
      int vector = find(id(ids, entry), skipping);
      for (int i = 0; i < width; i++) {
        cells.set(at++, vector == ABSENT ? 0 : number(vector * width + i));
      }
    }
  }

  private void store(byte[] bytes) {
    boolean isFloat = type == NumberType.FLOAT;
    Object numbers = isFloat ? floats : doubles;
    long first = Memory.arrayOffset(numbers.getClass());
    int size = width * (isFloat ? Float.BYTES : Double.BYTES);
    ByteBuffer block = ByteBuffer.wrap(bytes);
    for (int rows = block.getInt(); rows > 0; rows--) {
      int vector = index.add(block.getLong());
      copies[vector]++;
      lengths[vector] = block.getInt();
      if (lengths[vector] == width) {
        int from = block.position();
        block.position(from + size);
        Memory.copy(bytes, BYTES + from, numbers, first + (long) vector * size, size);
      }
    }
  }

  /** Gives a vector for each row, which {@code addRow} works out in sums that start at 0. */
  private FieldVector pool(Batch batch, ObjIntConsumer<double[]> addRow) {
    Shape shape = new Shape(new int[] {width});
    SliceBuilder result = new SliceBuilder(batch, 1, Reduction.SUM, type);
    DoubleCells cells = (DoubleCells) result.cells();
    double[] sums = new double[width + 1];
    return batch.build(
        result.output(),
        row -> false,
        row -> {
          int at = result.append(shape, 1);
          Arrays.fill(sums, 0);
          addRow.accept(sums, row);
          for (int i = 0; i < width; i++) {
            cells.set(at + i, sums[i]);
          }
        });
  }

  /** {@code sums} has a spare last cell, which keeps the compiler from dropping the first loop. */
  private void addAll(double[] sums, int[] vectors, int count, IntToDoubleFunction factors) {
    sums[width] = (double) touch(vectors, count);
    for (int position = 0; position < count; position++) {
      int from = vectors[position] * width;
      double factor = factors.applyAsDouble(position);
      if (type == NumberType.FLOAT) {
        FloatAdder.FASTEST.addScaled(sums, factor, floats, from, width);
      } else {
        for (int i = 0; i < width; i++) {
          sums[i] += factor * doubles[from + i];
        }
      }
    }
  }

  /** Vectors lie anywhere. In a loop that only reads, their cache misses overlap. */
  private long touch(int[] vectors, int count) {
    long bits = 0;
    int last = Math.min(width, PREFETCHED_NUMBERS) - 1;
    for (int i = 0; width > 0 && i < last + NUMBERS_PER_CACHE_LINE; i += NUMBERS_PER_CACHE_LINE) {
      int offset = Math.min(i, last);
      for (int position = 0; position < count; position++) {
        int at = vectors[position] * width + offset;
        bits ^=
            type == NumberType.FLOAT
                ? Float.floatToRawIntBits(floats[at])
                : Double.doubleToRawLongBits(doubles[at]);
      }
    }
    return bits;
  }

  private double number(int at) {
    return type == NumberType.FLOAT ? floats[at] : doubles[at];
  }

  private static long id(Column ids, int entry) {
    if (ids.isNull(entry)) {
      throw new BadRow("an id is NULL");
    }
    return ids.integer(entry);
  }

  private boolean isInRange(long id) {
    return id >= 0 && id < height;
  }

  /** Returns the number of an id's vector, which is whole, or {@code ABSENT} to skip the id. */
  private int find(long id, Skipping skipping) {
    if (skipping.isPadding(id)) {
      return ABSENT;
    }
    int vector = id >= 0 && id < wholeVectors.length ? wholeVectors[(int) id] : ABSENT;
    return vector == ABSENT ? search(id, skipping.missing()) : vector;
  }

  private int search(long id, boolean mayLack) {
    int vector = isInRange(id) ? index.find(id) : ABSENT;
    if (vector == ABSENT && mayLack) {
      return ABSENT;
    } else if (!isInRange(id)) {
      throw new BadRow("id " + id + " is outside [0, " + height + ")");
    } else if (vector == ABSENT) {
      throw new BadRow("the table has no id " + id);
    } else if (copies[vector] > 1) {
      throw new BadRow("the table has " + copies[vector] + " rows with id " + id);
    } else if (lengths[vector] != width) {
      throw new BadRow("the '" + vectorName + "' of id " + id + " " + fault(lengths[vector]));
    }
    return vector;
  }

  private String fault(int length) {
    return switch (length) {
      case IS_NULL -> "is NULL";
      case HOLDS_NULL -> "holds a NULL";
      default -> "has " + length + " numbers, but the width is " + width;
    };
  }

  private static int length(Column lists, int row) {
    return lists.isNull(row) ? 0 : lists.length(row);
  }

  private static double divisor(Reduction combiner, double total, double squares) {
    return switch (combiner) {
      case MEAN -> total;
      case SQRT_N -> Math.sqrt(squares);
      default -> 1;
    };
  }
}
