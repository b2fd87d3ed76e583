package io.sparkragged.kernels.internal.aggregate;

import io.sparkragged.kernels.RaggedException;
import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.arrow.vector.FieldVector;

/**
 * Collects each group's values in the order of their keys, and of the values where keys are equal,
 * and keeps the last {@code maxLength}. A group's state is its {@link Records} side by side, in any
 * order.
 */
public final class SequenceAccumulator implements GroupedAccumulator {
  private static final int BYTES_PER_GROUP = 24;

  private final int maxLength;
  private final boolean ignoresNulls;
  private final RecordSorter sorter = new RecordSorter();
  private SequenceBucket[] buckets = {};
  private int groupCount;
  private long bucketBytes;
  private long readingBytes;

  /** Groups are read in order, so only this bucket keeps its index. */
  private int lastRead;

  /** The inputs are the values, the keys, and any other values that break ties before these do. */
  public SequenceAccumulator(int maxLength, boolean ignoresNulls) {
    this.maxLength = maxLength;
    this.ignoresNulls = ignoresNulls;
  }

  @Override
  public int rowsKept() {
    return maxLength;
  }

  @Override
  public void ensureGroups(int count) {
    for (; groupCount < count; groupCount++) {
      int bucket = groupCount / SequenceBucket.GROUPS;
      if (bucket == buckets.length) {
        buckets = Arrays.copyOf(buckets, 2 * bucket + 1);
      }
      if (buckets[bucket] == null) {
        buckets[bucket] = new SequenceBucket(maxLength, sorter);
        bucketBytes += buckets[bucket].bytes();
      }
      buckets[bucket].ensureGroups(inBucket(groupCount) + 1);
    }
  }

  @Override
  public void add(Column[] inputs, int[] groupOfRow) {
    RecordEncoder encoder = new RecordEncoder(inputs);
    int row = 0;
    try {
      for (int size = inputs[0].size(); row < size; row++) {
        if (groupOfRow[row] != NO_GROUP && !(ignoresNulls && inputs[0].isNull(row))) {
          int record = encoder.encode(row);
          offer(groupOfRow[row], encoder.bytes(), record);
        }
      }
    } catch (BadRow e) {
      throw new RaggedException(e.reason(), row);
    }
  }

  @Override
  public byte[] state(int group) {
    return last(group, false).join();
  }

  @Override
  public void forEachPiece(int group, Consumer<byte[]> action) {
    Records.Range rest = last(group, false);
    do {
      Records.Range piece = rest.first(States.SMALL_ARRAY_BYTES);
      action.accept(piece.join());
      rest = rest.skip(piece.size());
    } while (rest.size() > 0);
  }

  @Override
  public void merge(int group, byte[] state) {
    for (int next = 0; next < state.length; next += Records.length(state, next)) {
      offer(group, state, next);
    }
  }

  /** The batch must reuse a vector, which is the only place that the values' type is known from. */
  @Override
  public FieldVector results(int firstGroup, Batch batch) {
    RecordValues values = new RecordValues(batch);
    return batch.buildLists(
        new ListBuilder(batch, values),
        row -> false,
        row -> values.append(last(firstGroup + row, true)));
  }

  @Override
  public long bytes() {
    return bucketBytes + readingBytes + (long) BYTES_PER_GROUP * groupCount;
  }

  private void offer(int group, byte[] source, int position) {
    SequenceBucket bucket = buckets[group / SequenceBucket.GROUPS];
    long before = bucket.bytes();
    bucket.offer(inBucket(group), source, position);
    bucketBytes += bucket.bytes() - before;
    readingBytes = Math.max(readingBytes, bucket.readingBytes());
  }

  private Records.Range last(int group, boolean sorted) {
    if (group / SequenceBucket.GROUPS != lastRead) {
      buckets[lastRead].dropIndex();
      lastRead = group / SequenceBucket.GROUPS;
    }
    return buckets[lastRead].last(inBucket(group), sorted);
  }

  private static int inBucket(int group) {
    return group % SequenceBucket.GROUPS;
  }
}
