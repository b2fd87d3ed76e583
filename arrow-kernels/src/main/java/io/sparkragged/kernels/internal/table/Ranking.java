package io.sparkragged.kernels.internal.table;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.PriorityQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the most frequent values from the blocks of {@link ValueCounter}s, in bounded memory. A run
 * is a {@link CountBlock} with whole counts, in the order of their rank. Values that have an id
 * already are not ranked: their counts pass through in tallies, blocks whose values are those ids.
 *
 * @param maxBytes the most that the values may take, with {@link #BYTES_PER_VALUE} added for each
 */
public record Ranking(long minCount, int maxValues, long maxBytes) implements Serializable {
  /** Stands for a value's count and its place in a table. */
  public static final int BYTES_PER_VALUE = 8;

  private static final long MERGED_BYTES = 16 << 20;
  private static final int RUN = 0;
  private static final int TALLY = 1;

  /**
   * Turns blocks that come bucket by bucket into runs, which hold all values that can be kept, and
   * into tallies of the {@code known} values.
   */
  public Iterator<byte[]> runs(Iterator<byte[]> blocks, ValueIds known) {
    Buckets buckets = new Buckets(blocks, known);
    return Stream.generate(() -> nextRuns(buckets))
        .takeWhile(runs -> !runs.isEmpty())
        .flatMap(List::stream)
        .iterator();
  }

  /**
   * Returns the tallies and the values to keep, in order. If the values take too many bytes, it
   * returns only a label, which {@link #overflow} reads.
   */
  public List<byte[]> top(Iterator<byte[]> runs) {
    List<byte[]> held = new ArrayList<>();
    List<byte[]> tallies = new ArrayList<>();
    for (long bytes = 0; runs.hasNext(); ) {
      byte[] run = runs.next();
      if (isTally(run)) {
        tallies.add(run);
        continue;
      }
      held.add(run);
      bytes += run.length;
      if (bytes > maxBytes + maxBytes / 2) {
        merge(held);
        bytes = held.stream().mapToLong(block -> block.length).sum();
      }
    }
    OptionalInt fitting = merge(held);
    held.addAll(tallies);
    return fitting.isEmpty()
        ? held
        : List.of(ByteBuffer.allocate(Integer.BYTES).putInt(fitting.getAsInt()).array());
  }

  public static boolean isTally(byte[] block) {
    return CountBlock.labelOf(block) == TALLY;
  }

  /** If the result of {@link #top} was too large, returns how many values would have fitted. */
  public static OptionalInt overflow(List<byte[]> top) {
    return top.size() == 1 && top.get(0).length == Integer.BYTES
        ? OptionalInt.of(CountBlock.labelOf(top.get(0)))
        : OptionalInt.empty();
  }

  /** Returns nothing only when the rest of the buckets have nothing to give. */
  private List<byte[]> nextRuns(Buckets buckets) {
    List<byte[]> runs = new ArrayList<>();
    List<byte[]> tallies = new ArrayList<>();
    CountBlock.Writer tally = new CountBlock.Writer(TALLY, tallies);
    while (runs.isEmpty() && tallies.isEmpty() && buckets.next != null) {
      for (long bytes = 0; bytes < MERGED_BYTES && buckets.next != null; ) {
        bytes += buckets.rankNext(minCount, new CountBlock.Writer(RUN, runs), tally);
      }
      merge(runs);
      tally.flush();
    }
    runs.addAll(tallies);
    return runs;
  }

  /**
   * Replaces runs by their first values in order, up to the first that is past {@code maxBytes}. If
   * there is such a value, it returns how many came before.
   */
  private OptionalInt merge(List<byte[]> runs) {
    PriorityQueue<CountBlock> heads = new PriorityQueue<>(CountBlock.RANK);
    runs.stream().map(CountBlock::new).filter(CountBlock::next).forEach(heads::add);
    runs.clear();
    CountBlock.Writer merged = new CountBlock.Writer(RUN, runs);
    int values = 0;
    long bytes = 0;
    for (; values < maxValues && bytes <= maxBytes && !heads.isEmpty(); values++) {
      CountBlock head = heads.remove();
      merged.add(head.count, head.bytes, head.from, head.to);
      bytes += BYTES_PER_VALUE + head.to - head.from;
      if (head.next()) {
        heads.add(head);
      }
    }
    merged.flush();
    return bytes > maxBytes ? OptionalInt.of(values - 1) : OptionalInt.empty();
  }

  private static final class Buckets {
    private final Iterator<byte[]> blocks;
    private final ValueIds known;
    private byte @Nullable [] next;

    Buckets(Iterator<byte[]> blocks, ValueIds known) {
      this.known = known;
      this.blocks = blocks;
      next = blocks.hasNext() ? blocks.next() : null;
    }

    /** Adds up the next bucket's counts, writes them in order, and returns about their bytes. */
    long rankNext(long minCount, CountBlock.Writer run, CountBlock.Writer tally) {
      TextIndex index = new TextIndex();
      long[] sums = new long[0];
      int bucket = CountBlock.labelOf(Objects.requireNonNull(next));
      while (next != null && CountBlock.labelOf(next) == bucket) {
        for (CountBlock block = new CountBlock(next); block.next(); ) {
          int number = index.add(block.bytes, block.from, block.to);
          if (number == sums.length) {
            sums = Arrays.copyOf(sums, 2 * number + 1);
          }
          sums[number] += block.count;
        }
        next = blocks.hasNext() ? blocks.next() : null;
      }
      List<CountBlock> values = new ArrayList<>();
      ByteBuffer idBytes = ByteBuffer.allocate(Long.BYTES);
      for (int number = 0; number < index.size(); number++) {
        CountBlock value =
            new CountBlock(
                sums[number], index.text(), index.start(number), index.start(number + 1));
        int id = known.idOf(value);
        if (id != ValueIds.UNKNOWN) {
          CountBlock.putInteger(idBytes, id);
          tally.add(value.count, idBytes.array(), 0, Long.BYTES);
        } else if (value.count >= minCount) {
          values.add(value);
        }
      }
      values.sort(CountBlock.RANK);
      values.forEach(value -> run.add(value.count, value.bytes, value.from, value.to));
      run.flush();
      return (long) BYTES_PER_VALUE * index.size() + index.start(index.size());
    }
  }
}
