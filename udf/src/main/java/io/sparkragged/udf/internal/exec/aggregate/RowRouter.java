package io.sparkragged.udf.internal.exec.aggregate;

import io.sparkragged.kernels.internal.move.ScatteredRows;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * Sorts the rows of a batch by where they go: to a reducer as they are, or, if their key has proved
 * hot, to the aggregation before the shuffle. A wrong guess about a key costs only time.
 */
final class RowRouter {
  private static final int SLOT_BITS = 16;

  /** One row in this many is counted. It is prime, since logs often repeat in round periods. */
  private static final int SAMPLING = 7;

  final ShuffleHashes hashes;
  final ScatteredRows rows;
  private final int reducers;
  private final long hotSamples;

  /**
   * A key's hash in the high half, and in the low half its rows less those of the other keys of its
   * slot. A slot goes to another key when that falls to 0, so it ends up with the most frequent.
   */
  private final long[] slots = new long[1 << SLOT_BITS];

  private final long[] hotSlots = new long[(1 << SLOT_BITS) / Long.SIZE];
  private int[] destinations = {};

  /** A key is hot once it has had more than {@code hotCount} rows. */
  RowRouter(List<Expression> keys, int reducers, long hotCount) {
    hashes = new ShuffleHashes(keys, reducers);
    this.reducers = reducers;
    hotSamples = hotCount / SAMPLING + 1;
    rows = new ScatteredRows(reducers + 1);
  }

  /** Returns the destination of the hot keys, which comes after the reducers. */
  int hot() {
    return reducers;
  }

  /** Takes the hash by which Spark's shuffle places each row's key. */
  void route(int[] hashOfRow, int size) {
    destinations = size > destinations.length ? new int[size] : destinations;
    for (int row = 0; row < size; row += SAMPLING) {
      count(hashOfRow[row]);
    }
    for (int row = 0; row < size; row++) {
      int hash = hashOfRow[row];
      int slot = slotOf(hash);
      boolean isHot = (hotSlots[slot / Long.SIZE] & 1L << slot) != 0;
      destinations[row] = isHot ? hot() : Math.floorMod(hash, reducers);
    }
    rows.sort(destinations, size);
  }

  private void count(int hash) {
    int slot = slotOf(hash);
    long entry = slots[slot];
    int count = (int) entry;
    if (count > 0 && (int) (entry >>> 32) != hash) {
      slots[slot] = entry - 1;
    } else if (count < hotSamples) {
      slots[slot] = (long) hash << 32 | Math.min(count + 1L, Integer.MAX_VALUE);
    } else {
      hotSlots[slot / Long.SIZE] |= 1L << slot;
    }
  }

  private static int slotOf(int hash) {
    return hash >>> (Integer.SIZE - SLOT_BITS);
  }
}
