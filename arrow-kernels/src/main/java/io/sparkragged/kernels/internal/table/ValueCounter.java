package io.sparkragged.kernels.internal.table;

import io.sparkragged.kernels.internal.aggregate.BatchReducer;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Layout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Counts the strings or integers of some columns, inside any number of lists. When its table is
 * full, and at the end, it gives {@link CountBlock}s, labelled with the bucket that their values
 * hash to.
 */
public final class ValueCounter implements BatchReducer {
  /** So many that one bucket of a billion distinct values fits in a task's memory. */
  public static final int BUCKETS = 1024;

  private static final int BYTES_PER_STRING = 24;

  private final long maxBytes;
  private LongCounts integers = new LongCounts();
  private TextIndex strings = new TextIndex();

  /** How often each string came. */
  private long[] counts = new long[0];

  /** With its room to grow and its blocks, the table can take three times {@code maxBytes}. */
  public ValueCounter(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  @Override
  public List<byte[]> add(Column[] columns) {
    for (Column column : columns) {
      count(column, 0, column.size());
    }
    long stringBytes = (long) BYTES_PER_STRING * strings.size() + strings.start(strings.size());
    return integers.bytes() + stringBytes > maxBytes ? finish() : List.of();
  }

  @Override
  public List<byte[]> finish() {
    List<byte[]> blocks = new ArrayList<>();
    CountBlock.Writer[] buckets = new CountBlock.Writer[BUCKETS];
    Arrays.setAll(buckets, bucket -> new CountBlock.Writer(bucket, blocks));
    ByteBuffer integer = ByteBuffer.allocate(Long.BYTES);
    integers.forEach(
        (key, count) -> {
          CountBlock.putInteger(integer, key);
          spread(buckets, count, integer.array(), 0, Long.BYTES);
        });
    for (int number = 0; number < strings.size(); number++) {
      spread(
          buckets,
          counts[number],
          strings.text(),
          strings.start(number),
          strings.start(number + 1));
    }
    Arrays.stream(buckets).forEach(CountBlock.Writer::flush);
    integers = new LongCounts();
    strings = new TextIndex();
    counts = new long[0];
    return blocks;
  }

  private static void spread(
      CountBlock.Writer[] buckets, long count, byte[] value, int from, int to) {
    buckets[(int) (TextIndex.hash(value, from, to) >>> 33) % BUCKETS].add(count, value, from, to);
  }

  private void count(Column column, int from, int to) {
    if (from == to) {
      return;
    }
    if (column.layout() == Layout.LIST && !column.hasNulls(from, to)) {
      count(column.elements(), column.start(from), column.start(to));
    } else if (column.layout() == Layout.LIST) {
      for (int list = from; list < to; list++) {
        if (!column.isNull(list)) {
          count(column.elements(), column.start(list), column.end(list));
        }
      }
    } else if (column.holdsIntegers()) {
      integers.addAll(column, from, to);
    } else {
      countStrings(column, from, to);
    }
  }

  private void countStrings(Column column, int from, int to) {
    for (int entry = from; entry < to; entry++) {
      if (!column.isNull(entry)) {
        byte[] string = TextIndex.bytesOf(column, entry);
        int number = strings.add(string, 0, string.length);
        if (number == counts.length) {
          counts = Arrays.copyOf(counts, 2 * number + 1);
        }
        counts[number]++;
      }
    }
  }
}
