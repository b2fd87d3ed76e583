package io.sparkragged.kernels.internal.aggregate;

import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.Builder;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Storage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Collects each group's values in the order of their keys, and of the values where keys are equal.
 * It never holds more than the last {@code maxLength} of them.
 */
public final class SequenceAccumulator implements GroupedAccumulator {
  private static final int BYTES_PER_GROUP = 64;

  private final int maxLength;
  private final List<LastRecords> groups = new ArrayList<>();
  private final OrderedBytes record = new OrderedBytes();
  private long recordBytes;

  /** The inputs are the values, the keys, and any other values that break ties before these do. */
  public SequenceAccumulator(int maxLength) {
    this.maxLength = maxLength;
  }

  @Override
  public void ensureGroups(int count) {
    while (groups.size() < count) {
      groups.add(new LastRecords());
    }
  }

  @Override
  public void add(Column[] inputs, int[] groupOfRow) {
    GroupedAccumulator.forEachRow(
        inputs[0],
        row -> {
          if (groupOfRow[row] != NO_GROUP) {
            record.clear(LastRecords.HEADER_BYTES);
            record.append(inputs[1], row, false);
            for (int tieBreaker = 2; tieBreaker < inputs.length; tieBreaker++) {
              record.append(inputs[tieBreaker], row, true);
            }
            int valuePosition = record.size();
            record.append(inputs[0], row, true);
            LastRecords.writeHeader(record.bytes(), record.size(), valuePosition);
            offer(groups.get(groupOfRow[row]), record.bytes(), 0);
          }
        });
  }

  @Override
  public byte[] state(int group) {
    return groups.get(group).compacted();
  }

  @Override
  public void merge(int group, byte[] state) {
    for (int next = 0; next < state.length; next += LastRecords.length(state, next)) {
      offer(groups.get(group), state, next);
    }
  }

  /** The batch must reuse a vector, which is the only place that the values' type is known from. */
  @Override
  public FieldVector results(int firstGroup, Batch batch) {
    Values values = new Values(batch.reused().child(0));
    return batch.buildLists(
        new ListBuilder(batch, values),
        row -> false,
        row -> values.append(groups.get(firstGroup + row), batch));
  }

  @Override
  public long bytes() {
    return recordBytes + (long) BYTES_PER_GROUP * groups.size();
  }

  private void offer(LastRecords group, byte[] source, int position) {
    recordBytes -= group.heapBytes();
    group.offer(source, position, maxLength);
    recordBytes += group.heapBytes();
  }

  /** The values of whole groups, which are read only once all are known to fit. */
  private static final class Values implements Builder {
    private final List<byte[]> records = new ArrayList<>();
    private final List<int[]> orders = new ArrayList<>();
    private final Storage type;
    private long size;

    Values(Storage type) {
      this.type = type;
    }

    void append(LastRecords group, Batch batch) {
      int[] order = group.descending();
      batch.checkElements(order.length);
      // With their keys and headers, records are about as large as their values in a row.
      batch.charge(
          Arrays.stream(order)
              .mapToLong(record -> LastRecords.length(group.bytes(), record))
              .sum());
      records.add(group.bytes());
      orders.add(order);
      size += order.length;
    }

    @Override
    public long size() {
      return size;
    }

    @Override
    public long mostElementsSince(int first) {
      OrderedBytesCounter counter = new OrderedBytesCounter(type);
      long start = size;
      for (int group = records.size() - 1; start > first; group--) {
        byte[] bytes = records.get(group);
        for (int record : orders.get(group)) {
          counter.add(bytes, LastRecords.valuePosition(bytes, record));
        }
        start -= orders.get(group).length;
      }
      return counter.most();
    }

    @Override
    public void writeTo(Storage target) {
      OrderedBytesReader reader = new OrderedBytesReader(target);
      for (int group = 0; group < records.size(); group++) {
        byte[] bytes = records.get(group);
        int[] order = orders.get(group);
        for (int i = order.length - 1; i >= 0; i--) {
          reader.read(bytes, LastRecords.valuePosition(bytes, order[i]));
        }
      }
    }

    @Override
    public void appendNull() {
      throw new UnsupportedOperationException("a group's list is never NULL");
    }

    @Override
    public void truncate(int newSize) {
      throw new UnsupportedOperationException("an aggregate has no try_ form");
    }

    @Override
    public Field field(String name) {
      throw new UnsupportedOperationException("the values' type is that of the reused vector");
    }
  }
}
