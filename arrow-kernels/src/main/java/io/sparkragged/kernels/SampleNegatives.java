package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.kernels.internal.LongSet;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.build.LongBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.random.SeededRandom;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;

/**
 * Draws ids that a row does not have.
 *
 * <p>While at least half of the range stays free, an id that is taken is drawn again. A range that
 * is fuller is at most twice as large as the row's own lists, so its free ids can be listed.
 *
 * <p>Any change to which numbers are drawn, or in what order, changes users' data sets.
 */
public final class SampleNegatives {
  private final Batch batch;
  private final Distribution distribution;
  private final LongBuilder ids;
  private final SeededRandom random = new SeededRandom();

  /** Ids as their distances from {@code low}. These and the range's size are unsigned. */
  private final LongSet taken = new LongSet();

  private SampleNegatives(Batch batch, Distribution distribution) {
    this.batch = batch;
    this.distribution = distribution;
    ids = new LongBuilder(batch);
  }

  /**
   * Draws {@code count} distinct ids from {@code [low, high)} that are not in {@code exclude}, each
   * by the distribution from those that are left. The result depends on the arguments alone, and
   * not on the order, the repeats, the NULLs or the ids out of range in {@code exclude}.
   *
   * <pre>
   * exclude [3, 5]   count 3   low 2   high 7   gives 2, 4 and 6 in some order
   * </pre>
   */
  public static ListVector sample(
      ListVector exclude,
      FieldVector count,
      FieldVector low,
      FieldVector high,
      FieldVector seed,
      Distribution distribution,
      KernelContext context) {
    Batch batch = context.batch(exclude, count, low, high, seed);
    Column rows = Column.ofIntegers(exclude, 1, "exclude");
    Column counts = Column.ofIntegers(count, 0, "count");
    Column lows = Column.ofIntegers(low, 0, "low");
    Column highs = Column.ofIntegers(high, 0, "high");
    Column seeds = Column.ofIntegers(seed, 0, "seed");
    SampleNegatives sampler = new SampleNegatives(batch, distribution);
    return batch.buildLists(
        new ListBuilder(batch, sampler.ids),
        row ->
            rows.isNull(row)
                || counts.isNull(row)
                || lows.isNull(row)
                || highs.isNull(row)
                || seeds.isNull(row),
        row -> {
          sampler.random.reset(seeds.integer(row));
          long wanted = Checks.notNegative("count", counts.integer(row));
          sampler.append(rows, row, wanted, lows.integer(row), highs.integer(row));
        });
  }

  private void append(Column exclude, int row, long wanted, long low, long high) {
    long size = high - low;
    // A count past the range is refused below, once the error can say how many ids are left.
    boolean mayFit = low <= high && Long.compareUnsigned(wanted, size) <= 0;
    int count = batch.checkRoom(mayFit ? wanted : 0, Long.BYTES);
    taken.reset((long) exclude.length(row) + count);
    Column known = exclude.elements();
    int excluded = 0;
    for (int i = exclude.start(row), end = exclude.end(row); i < end; i++) {
      long id = known.integer(i);
      if (!known.isNull(i) && id >= low && id < high && taken.add(id - low)) {
        excluded++;
      }
    }
    Checks.enoughIds(wanted, low, high, excluded);

    int first = ids.extend(count);
    if (Long.compareUnsigned(size, 2L * excluded + 2L * count) >= 0) {
      for (int next = first; next < first + count; ) {
        long distance =
            distribution == Distribution.UNIFORM ? random.nextLong(size) : drawLogUniform(size);
        if (taken.add(distance)) {
          ids.set(next++, low + distance);
        }
      }
      return;
    }
    long[] free = LongStream.range(0, size).filter(distance -> !taken.contains(distance)).toArray();
    if (distribution == Distribution.UNIFORM) {
      shuffleFirst(free, count);
    } else {
      orderByRace(free, size);
    }
    for (int i = 0; i < count; i++) {
      ids.set(first + i, low + free[i]);
    }
  }

  /**
   * Draws a real number x from 1 on with a density of 1 / x, and returns its whole part less 1. It
   * picks a power of two, which all have equal shares, and a point between that and the next. An
   * exponential in doubles would miss most ids of a wide range.
   */
  private long drawLogUniform(long size) {
    int powers = Long.SIZE - Long.numberOfLeadingZeros(size);
    while (true) {
      int power = (int) random.nextLong(powers);
      long digits = random.nextLong() | Long.MIN_VALUE;
      long whole = digits >>> (Long.SIZE - 1 - power);
      double overPower = (digits >>> 11) * 0x1.0p-52;
      if (random.nextDouble() * overPower < 1 && Long.compareUnsigned(whole, size) <= 0) {
        return whole - 1;
      }
    }
  }

  private void shuffleFirst(long[] free, int count) {
    for (int i = 0; i < count; i++) {
      int other = i + (int) random.nextLong(free.length - i);
      long drawn = free[other];
      free[other] = free[i];
      free[i] = drawn;
    }
  }

  /**
   * Gives each id an exponential waiting time at the rate of its weight. They arrive in the order
   * of one weighted draw after another (Efraimidis and Spirakis).
   */
  private void orderByRace(long[] free, long size) {
    // A time's bits sort as it does, and its lowest ones give way to the id.
    long idBits = -1L >>> Long.numberOfLeadingZeros(size);
    for (int i = 0; i < free.length; i++) {
      double time =
          -StrictMath.log(1 - random.nextDouble()) / StrictMath.log1p(1.0 / (free[i] + 1));
      free[i] |= Double.doubleToLongBits(time) & ~idBits;
    }
    Arrays.sort(free);
    for (int i = 0; i < free.length; i++) {
      free[i] &= idBits;
    }
  }
}
