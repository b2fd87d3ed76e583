package io.sparkragged.kernels.internal.pack;

import io.sparkragged.kernels.RaggedException;
import io.sparkragged.kernels.internal.aggregate.PartitionKernel;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Storage;
import io.sparkragged.kernels.internal.pack.Packing.Cut;
import io.sparkragged.kernels.internal.random.SeededRandom;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Joins the lists of a partition's rows into packs, a buffer of rows at a time.
 *
 * <pre>
 * rows [a, b], [c, d, e], [f]   length 4   gives   [a, b] with lengths [2]
 *                                                  [c, d, e, f] with lengths [3, 1]
 * </pre>
 *
 * <p>A round cuts rows into pieces, plans packs on their lengths, and gives those packs. Unless it
 * is the last, it keeps the emptiest back, and their pieces join the next round.
 */
final class Packer implements PartitionKernel {
  /** One row can make any number of pieces, so a buffer may take several rounds. */
  private static final int MAX_NEW_PIECES = 1 << 17;

  /** The carried packs take at most this part of a buffer's bytes, unless there is only one. */
  private static final int CARRIED_PART = 4;

  private final Packing packing;
  private final Context context;
  private final @Nullable SeededRandom random;
  private final Storage[] results;
  private final Pieces pieces = new Pieces();

  /** The carried packs are read while the next ones are written, so two places take turns. */
  private final Storage[][] carriers;

  private int nextCarrier = 1;
  private Column[] carried;

  private Column[] batch = {};
  private boolean isLast;
  private boolean needsRound;

  /** The batch's rows that have entries, and how far they have been cut. */
  private int[] rows = {};

  private int nextRow;
  private int nextEntry;

  /** What the open pack lacks, where rows are cut at the ends of packs. */
  private int room;

  private @Nullable PackWriter round;
  private int[] ready = {};
  private int nextReady;
  private int[] heldBack = {};

  Packer(Packing packing, Context context) {
    this.packing = packing;
    this.context = context;
    Long seed = packing.seed();
    // A seed's first draw keeps its partitions apart from those of the next seed.
    random =
        seed == null
            ? null
            : new SeededRandom(new SeededRandom(seed).nextLong() + context.partition());
    results = context.newResults().get();
    carriers = new Storage[][] {context.newResults().get(), context.newResults().get()};
    carried =
        Arrays.stream(carriers[0]).map(empty -> new Column(empty.finish(0))).toArray(Column[]::new);
    room = packing.length();
  }

  @Override
  public void add(Column[] batch, boolean isLast) {
    this.batch = batch;
    this.isLast = isLast;
    rows = IntStream.range(0, batch[0].size()).filter(row -> checkedSize(row) > 0).toArray();
    shuffle(rows);
    nextRow = 0;
    needsRound = true;
  }

  @Override
  public Column @Nullable [] next() {
    try {
      while (round == null || nextReady == ready.length) {
        if (round != null) {
          carryOver(round);
          round = null;
        }
        if (!needsRound) {
          return null;
        }
        round = planRound();
      }
      int from = nextReady;
      nextReady = round.endWithin(context.resultBytes(), ready, from);
      return round.write(Arrays.copyOfRange(ready, from, nextReady), results);
    } catch (RaggedException pastLimit) {
      throw badRow(String.valueOf(pastLimit.getMessage()), 0);
    }
  }

  private PackWriter planRound() {
    cutRows();
    needsRound = nextRow < rows.length;
    boolean inOrder = packing.cut() == Cut.AT_PACK_ENDS;
    Packs packs = inOrder ? pieces.inOrder(packing.length()) : pieces.bestFit(packing.length());
    PackWriter writer =
        new PackWriter(context, packing.columns().size(), batch, carried, pieces, packs);

    heldBack = isLast && !needsRound ? new int[0] : emptiest(packs, writer);
    BitSet isHeld = new BitSet();
    Arrays.stream(heldBack).forEach(isHeld::set);
    ready = IntStream.range(0, packs.count()).filter(pack -> !isHeld.get(pack)).toArray();
    nextReady = 0;
    if (!inOrder) {
      // The pieces of a long row would otherwise come out one after the other.
      shuffle(ready);
    }
    return writer;
  }

  private void cutRows() {
    for (int made = 0; made < MAX_NEW_PIECES && nextRow < rows.length; made++) {
      int rest = batch[0].length(rows[nextRow]) - nextEntry;
      int length = Math.min(rest, room);
      pieces.add(rows[nextRow], nextEntry, length);
      if (packing.cut() == Cut.AT_PACK_ENDS) {
        room = length == room ? packing.length() : room - length;
      }
      if (length == rest || packing.cut() == Cut.TRUNCATE) {
        nextRow++;
        nextEntry = 0;
      } else {
        nextEntry += length;
      }
    }
  }

  private int[] emptiest(Packs packs, PackWriter writer) {
    int[] unfilled =
        IntStream.range(0, packs.count())
            .filter(pack -> packs.entries(pack) < packing.length())
            .mapToLong(pack -> (long) packs.entries(pack) << Integer.SIZE | pack)
            .sorted()
            .mapToInt(key -> (int) key)
            .toArray();
    int count = writer.endWithin(packing.bufferBytes() / CARRIED_PART, unfilled, 0);
    return Arrays.stream(unfilled, 0, count).sorted().toArray();
  }

  private void carryOver(PackWriter writer) {
    carried = writer.write(heldBack, carriers[nextCarrier]);
    nextCarrier = 1 - nextCarrier;
    pieces.restart(carried[packing.columns().size()]);
  }

  private void shuffle(int[] values) {
    for (int i = values.length - 1; random != null && i > 0; i--) {
      int other = (int) random.nextLong(i + 1L);
      int value = values[i];
      values[i] = values[other];
      values[other] = value;
    }
  }

  private int checkedSize(int row) {
    List<String> names = packing.columns();
    int size = size(0, row);
    for (int column = 1; column < names.size(); column++) {
      if (size(column, row) != size) {
        throw badRow(
            Packing.UNEQUAL.formatted(
                names.get(0), own(size), names.get(column), own(size(column, row))),
            row);
      }
    }
    if (size > packing.length() && packing.cut() == Cut.NEVER) {
      String note = Packing.separatorNote(packing.separated());
      throw badRow(
          Packing.TOO_LONG.formatted(names.get(0), own(size), note, packing.length()), row);
    }
    return size;
  }

  private int size(int column, int row) {
    return batch[column].isNull(row) ? 0 : batch[column].length(row);
  }

  /** Returns the size that a row had before it got its separator. */
  private int own(int size) {
    return packing.separated() ? Math.max(0, size - 1) : size;
  }

  private static RaggedException badRow(String reason, int row) {
    return new RaggedException(Packing.NAME + ": " + reason, row);
  }
}
