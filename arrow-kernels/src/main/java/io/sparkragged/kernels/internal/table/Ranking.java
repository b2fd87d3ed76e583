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
 * is a {@link CountBlock} with whole counts, in the order of their rank.
 *
 * @param maxBytes the most that the values may take, with {@link #BYTES_PER_VALUE} added for each
 */
public record Ranking(long minCount, int maxValues, long maxBytes) implements Serializable {
  /** Stands for a value's count and its place in a table. */
  public static final int BYTES_PER_VALUE = 8;

  private static final long MERGED_BYTES = 16 << 20;

  /** Turns blocks that come bucket by bucket into runs, which hold all values that can be kept. */
  public Iterator<byte[]> runs(Iterator<byte[]> blocks) {
    Buckets buckets = new Buckets(blocks);
    return Stream.generate(() -> nextRuns(buckets))
        .takeWhile(runs -> !runs.isEmpty())
        .flatMap(List::stream)
        .iterator();
  }

  /**
   * Returns the values to keep, in order. If they take too many bytes, it returns only a label,
   * which {@link #overflow} reads.
   */
  public List<byte[]> top(Iterator<byte[]> runs) {
    List<byte[]> held = new ArrayList<>();
    for (long bytes = 0; runs.hasNext(); ) {
      byte[] run = runs.next();
      held.add(run);
      bytes += run.length;
      if (bytes > maxBytes + maxBytes / 2) {
        merge(held);
        bytes = held.stream().mapToLong(block -> block.length).sum();
      }
    }
    OptionalInt fitting = merge(held);
    return fitting.isEmpty()
        ? held
        : List.of(ByteBuffer.allocate(Integer.BYTES).putInt(fitting.getAsInt()).array());
  }

  /** If the result of {@link #top} was too large, returns how many values would have fitted. */
  public static OptionalInt overflow(List<byte[]> top) {
    return top.size() == 1 && top.get(0).length == Integer.BYTES
        ? OptionalInt.of(CountBlock.labelOf(top.get(0)))
        : OptionalInt.empty();
  }

  private List<byte[]> nextRuns(Buckets buckets) {
    List<byte[]> runs = new ArrayList<>();
    for (long bytes = 0; (bytes < MERGED_BYTES || runs.isEmpty()) && buckets.next != null; ) {
      bytes += buckets.rankNext(minCount, new CountBlock.Writer(0, runs));
    }
    merge(runs);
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
    CountBlock.Writer merged = new CountBlock.Writer(0, runs);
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
    private byte @Nullable [] next;

    Buckets(Iterator<byte[]> blocks) {
      this.blocks = blocks;
      next = blocks.hasNext() ? blocks.next() : null;
    }

    /** Adds up the next bucket's counts, writes them in order, and returns about their bytes. */
    long rankNext(long minCount, CountBlock.Writer run) {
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
      for (int number = 0; number < index.size(); number++) {
        if (sums[number] >= minCount) {
          values.add(
              new CountBlock(
                  sums[number], index.text(), index.start(number), index.start(number + 1)));
        }
      }
      values.sort(CountBlock.RANK);
      values.forEach(value -> run.add(value.count, value.bytes, value.from, value.to));
      run.flush();
      return (long) BYTES_PER_VALUE * index.size() + index.start(index.size());
    }
  }
}
