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
import io.sparkragged.kernels.internal.reduce.NumberType;
import io.sparkragged.kernels.internal.reduce.Shape;
import io.sparkragged.kernels.internal.reduce.SliceBuilder;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.ObjIntConsumer;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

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
  private static final int MAX_PRESIZED_CELLS = 1 << 20;

  private final String vectorName;
  private final long height;
  private final int width;
  private final NumberType type;
  private final FlatVectors numbers;

  /**
   * Numbers the ids, unless they are dense. Then each id is the number of its vector, which saves
   * the cache misses of a search.
   */
  private final @Nullable LongIndex index;

  /** How many rows have each vector's id. */
  private final int[] copies;

  /** Each vector's length, {@link #IS_NULL} or {@link #HOLDS_NULL}. */
  private final int[] lengths;

  /** The vectors that are whole and have one row, in few enough bytes to stay in the cache. */
  private final BitSet sound = new BitSet();

  /** Takes the blocks that {@link #pack} made, of floats or of doubles. */
  public Embeddings(
      List<byte[]> blocks, NumberType type, String vectorName, long height, int width) {
    this.vectorName = vectorName;
    this.height = height;
    this.width = width;
    this.type = type;
    int rows = Math.toIntExact(blocks.stream().mapToLong(Embeddings::rowsOf).sum());
    LongSummaryStatistics ids = new LongSummaryStatistics();
    forEachRow(blocks, (id, length, block) -> ids.accept(id));
    boolean isDense = ids.getMax() < rows + rows / 4L;
    int vectors = isDense ? (int) Math.max(0, ids.getMax() + 1) : rows;
    index = isDense ? null : new LongIndex(rows);
    numbers = new FlatVectors(type, vectors, width);
    copies = new int[vectors];
    lengths = new int[vectors];
    forEachRow(blocks, this::store);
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
                found.set(next++, vectorOf(id) != ABSENT);
              }
            });
    return batch.build(result.output(), rows::isNull, row -> result.appendRow(rows, row));
  }

  /** Gives the sum, mean or {@code sqrt_n} of each row's vectors. NULL counts as an empty list. */
  public FieldVector bag(FieldVector idLists, Reduction combiner, Skipping skipping, Batch batch) {
    Column ids = Column.ofIntegers(idLists, 1, "ids");
    Column entries = ids.elements();
    Terms terms = new Terms();
    return pool(
        batch,
        (sums, row) -> {
          int first = ids.start(row);
          int length = length(ids, row);
          terms.reset(length);
          for (int i = 0; i < length; i++) {
            terms.add(find(id(entries, first + i), skipping), 1);
          }
          terms.addTo(sums);
          int count = terms.count;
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
    Terms terms = new Terms();
    return pool(
        batch,
        (sums, row) -> {
          int length = length(ids, row);
          if (length != length(weightRows, row)) {
            throw new BadRow(
                "'%s' has %s entries but '%s' has %s; they must be equally long"
                    .formatted(idsName, length, weightsName, length(weightRows, row)));
          }
          terms.reset(length);
          for (int i = 0; i < length; i++) {
            long id = id(ids.elements(), ids.start(row) + i);
            int at = weightRows.start(row) + i;
            if (weights.isNull(at)) {
              throw new BadRow("the weight of id " + id + " is NULL");
            }
            if (!isMask) {
              terms.add(find(id, skipping), weights.number(at));
            } else if (Bits.get(weights.dataAddress(), at)) {
              terms.add(find(id, skipping), 1);
            }
          }
          if (terms.divideFactors(combiner)) {
            terms.addTo(sums);
          }
        });
  }

  private void append(SliceBuilder result, Column ids, int from, int to, Skipping skipping) {
    int at = result.append(new Shape(new int[] {width}), to - from);
    DoubleCells cells = (DoubleCells) result.cells();
    for (int entry = from; entry < to; entry++) {
      int start = find(id(ids, entry), skipping);
      for (int i = 0; i < width; i++) {
        cells.set(at++, start == ABSENT ? 0 : numbers.get(start + i));
      }
    }
  }

  private interface RowVisitor {
    /** If the length is the width, {@code block} stands at the vector's numbers. */
    void visit(long id, int length, ByteBuffer block);
  }

  /** Visits the rows that can be asked for. */
  private void forEachRow(List<byte[]> blocks, RowVisitor visitor) {
    for (byte[] bytes : blocks) {
      ByteBuffer block = ByteBuffer.wrap(bytes);
      for (int rows = block.getInt(); rows > 0; rows--) {
        long id = block.getLong();
        int length = block.getInt();
        if (isInRange(id)) {
          visitor.visit(id, length, block);
        }
        block.position(block.position() + (length == width ? width * type.width() : 0));
      }
    }
  }

  private void store(long id, int length, ByteBuffer block) {
    int vector = index == null ? (int) id : index.add(id);
    lengths[vector] = length;
    sound.set(vector, ++copies[vector] == 1 && length == width);
    if (length == width) {
      numbers.set(vector, block.array(), block.arrayOffset() + block.position());
    }
  }

  /** Gives a vector for each row, which {@code addRow} works out in sums that start at 0. */
  private FieldVector pool(Batch batch, ObjIntConsumer<double[]> addRow) {
    Shape shape = new Shape(new int[] {width});
    SliceBuilder result = new SliceBuilder(batch, 1, Reduction.SUM, type);
    DoubleCells cells = (DoubleCells) result.cells();
    cells.ensureCapacity((int) Math.min((long) batch.rowCount() * width, MAX_PRESIZED_CELLS));
    double[] sums = new double[width];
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

  private static long id(Column ids, int entry) {
    if (ids.isNull(entry)) {
      throw new BadRow("an id is NULL");
    }
    return ids.integer(entry);
  }

  private boolean isInRange(long id) {
    return id >= 0 && id < height;
  }

  /** Returns the number of an id's vector, or {@code ABSENT} if no row has the id. */
  private int vectorOf(long id) {
    if (index != null) {
      return index.find(id);
    }
    boolean exists = id >= 0 && id < copies.length && (sound.get((int) id) || copies[(int) id] > 0);
    return exists ? (int) id : ABSENT;
  }

  /** Returns where an id's vector starts, which is whole, or {@code ABSENT} to skip the id. */
  private int find(long id, Skipping skipping) {
    int vector = skipping.isPadding(id) ? ABSENT : vectorOf(id);
    if (vector != ABSENT && sound.get(vector)) {
      return numbers.start(vector);
    } else if (vector == ABSENT && (skipping.missing() || skipping.isPadding(id))) {
      return ABSENT;
    }
    throw new BadRow(whyNot(id, vector));
  }

  private String whyNot(long id, int vector) {
    if (!isInRange(id)) {
      return "id " + id + " is outside [0, " + height + ")";
    } else if (vector == ABSENT) {
      return "the table has no id " + id;
    } else if (copies[vector] > 1) {
      return "the table has " + copies[vector] + " rows with id " + id;
    }
    return "the '" + vectorName + "' of id " + id + " " + fault(lengths[vector]);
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

  /** The vectors of one bag, each with its factor. */
  private final class Terms {
    private int[] starts = new int[0];
    private double[] factors = new double[0];
    private int count;

    /** Keeps the compiler from dropping the reads that load the cache. */
    @SuppressWarnings("UnusedVariable")
    private long touched;

    void reset(int capacity) {
      if (capacity > starts.length) {
        starts = new int[capacity];
        factors = new double[capacity];
      }
      count = 0;
    }

    void add(int start, double factor) {
      if (start != ABSENT) {
        starts[count] = start;
        factors[count++] = factor;
      }
    }

    /** Turns weights into the combiner's factors, or returns false if their divisor is 0. */
    boolean divideFactors(Reduction combiner) {
      double total = 0;
      double squares = 0;
      for (int i = 0; i < count; i++) {
        total += factors[i];
        squares += factors[i] * factors[i];
      }
      double divisor = divisor(combiner, total, squares);
      for (int i = 0; i < count; i++) {
        factors[i] /= divisor;
      }
      return divisor != 0;
    }

    void addTo(double[] sums) {
      touched ^= numbers.touch(starts, count);
      numbers.addScaled(sums, starts, factors, count);
    }
  }
}
