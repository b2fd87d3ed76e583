package io.sparkragged.kernels.internal.table;

import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.build.LongBuilder;
import io.sparkragged.kernels.internal.build.StructBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Layout;
import io.sparkragged.kernels.internal.random.SeededRandom;
import io.sparkragged.kernels.internal.reduce.DoubleCells;
import io.sparkragged.kernels.internal.reduce.NumberType;
import io.sparkragged.kernels.internal.reduce.Shape;
import io.sparkragged.kernels.internal.reduce.SliceBuilder;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;

/**
 * Ids to draw negatives from, each in proportion to a power of its count. An instance is immutable,
 * and threads may share it.
 *
 * <pre>
 * counts {2: 6, 3: 3, 4: 1}   exclude [2]   count 1   gives ids [3], probabilities [0.3]
 *                                                     or, a third as often, [4] and [0.1]
 * </pre>
 *
 * <p>Each id has a stretch of a line of integers, and a draw is a point on the line. Integers keep
 * a tiny weight exact beside a huge one. Users' data sets are made of these draws, so no release
 * may change them.
 */
public final class WeightedIds implements Serializable {
  public static final List<String> FIELDS = List.of("ids", "probabilities");

  private static final long serialVersionUID = 1L;
  private static final double LINE_LENGTH = 1e18;

  /** Where each id's stretch starts, and where the last one ends. */
  private final long[] starts;

  private final int drawable;

  /**
   * Gives the ids from {@code first} up to {@code size} their weights. A count of 0 has none,
   * unless the power is 0 too.
   */
  public WeightedIds(int first, int size, IntToLongFunction countOf, double power) {
    long most = IntStream.range(first, size).mapToLong(countOf).reduce(1, Math::max);
    double[] shares = new double[size];
    double total = 0;
    for (int id = first; id < size; id++) {
      // No share is above 1, so no power overflows. Only StrictMath is the same on every JVM.
      shares[id] = StrictMath.pow((double) countOf.applyAsLong(id) / most, power);
      total += shares[id];
    }
    starts = new long[size + 1];
    int weighty = 0;
    for (int id = first; id < size; id++) {
      starts[id + 1] = starts[id];
      if (power == 0 || countOf.applyAsLong(id) > 0) {
        starts[id + 1] += Math.max(1, Math.round(shares[id] / total * LINE_LENGTH));
        weighty++;
      }
    }
    drawable = weighty;
  }

  /** Returns how many ids have a weight. */
  public int drawable() {
    return drawable;
  }

  /**
   * Draws {@code count} distinct ids for each row, one after another, and gives each with its share
   * of the weight of all ids. A NULL seed or exclusion gives NULL.
   *
   * @param exclusions ids not to draw, alone or in lists of any depth, in which NULL is ignored
   */
  public FieldVector sample(
      FieldVector seedVector, List<FieldVector> exclusions, int count, Batch batch) {
    Column seeds = Column.ofIntegers(seedVector, 0, "seed");
    List<Column> excluded =
        exclusions.stream()
            .map(ids -> Column.ofIntegers(ids, new Column(ids).depth(), "exclude"))
            .toList();
    LongBuilder ids = new LongBuilder(batch);
    ListBuilder idLists = new ListBuilder(batch, ids);
    SliceBuilder probabilities = new SliceBuilder(batch, 1, Reduction.SUM, NumberType.DOUBLE);
    DoubleCells cells = (DoubleCells) probabilities.cells();
    Shape shape = new Shape(new int[] {count});
    return batch.buildStructs(
        new StructBuilder(batch, FIELDS, idLists, probabilities.output()),
        row -> seeds.isNull(row) || excluded.stream().anyMatch(column -> column.isNull(row)),
        row -> {
          int nextId = ids.extend(count);
          int nextCell = probabilities.append(shape, 1);
          Urn urn = new Urn(count);
          excluded.forEach(column -> urn.exclude(column, row, row + 1));
          if (count > urn.idsLeft()) {
            throw new BadRow(
                "count is %s, but exclude leaves only %s of the %s ids that can be drawn"
                    .formatted(count, urn.idsLeft(), drawable));
          }
          SeededRandom random = new SeededRandom(seeds.integer(row));
          for (int i = 0; i < count; i++) {
            int id = urn.draw(random);
            ids.set(nextId++, id);
            cells.set(nextCell++, (double) weight(id) / totalWeight());
          }
          idLists.endList();
        });
  }

  private long weight(int id) {
    return starts[id + 1] - starts[id];
  }

  private long totalWeight() {
    return starts[starts.length - 1];
  }

  /** Returns how many of some ascending numbers are at most {@code bound}. */
  private static int countUpTo(long[] ascending, long bound) {
    int low = 0;
    int high = ascending.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (ascending[middle] <= bound) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /**
   * The draws of one row. A point on an id that is taken is drawn again. Whenever taken ids cover
   * over half of the line, they are cut out of it. So a draw takes at most two tries on average,
   * and the line can be cut only about 60 times.
   */
  private final class Urn {
    private static final int USUAL_EXCLUSIONS = 64;

    private final LongIndex taken;
    private long takenWeight;

    /** Where the cuts are on the shortened line, and how much was cut before each and in all. */
    private long[] cuts = {};

    private long[] cutBefore = {0};

    Urn(int count) {
      taken = new LongIndex(count + USUAL_EXCLUSIONS);
    }

    int idsLeft() {
      return drawable - taken.size();
    }

    void exclude(Column ids, int from, int to) {
      for (int entry = from; entry < to; entry++) {
        if (ids.isNull(entry)) {
          continue;
        }
        if (ids.layout() == Layout.LIST) {
          exclude(ids.elements(), ids.start(entry), ids.end(entry));
        } else {
          long id = ids.integer(entry);
          if (id >= 0 && id < starts.length - 1 && weight((int) id) > 0) {
            take((int) id);
          }
        }
      }
    }

    int draw(SeededRandom random) {
      if (2 * (totalWeight() - takenWeight) < length()) {
        cutOutTaken();
      }
      while (true) {
        long point = random.nextLong(length());
        int id = countUpTo(starts, point + cutBefore[countUpTo(cuts, point)]) - 1;
        if (take(id)) {
          return id;
        }
      }
    }

    private long length() {
      return totalWeight() - cutBefore[cuts.length];
    }

    /** Returns false if the id was taken before. */
    private boolean take(int id) {
      int next = taken.size();
      boolean isNew = taken.add(id) == next;
      takenWeight += isNew ? weight(id) : 0;
      return isNew;
    }

    private void cutOutTaken() {
      int[] ids = new int[taken.size()];
      Arrays.setAll(ids, number -> (int) taken.key(number));
      Arrays.sort(ids);
      cuts = new long[ids.length];
      cutBefore = new long[ids.length + 1];
      for (int i = 0; i < ids.length; i++) {
        cuts[i] = starts[ids[i]] - cutBefore[i];
        cutBefore[i + 1] = cutBefore[i] + weight(ids[i]);
      }
    }
  }
}
