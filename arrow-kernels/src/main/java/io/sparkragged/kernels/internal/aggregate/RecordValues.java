package io.sparkragged.kernels.internal.aggregate;

import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.Builder;
import io.sparkragged.kernels.internal.memory.Storage;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;

/** The values of ranges of {@link Records}, which are read only once all are known to fit. */
final class RecordValues implements Builder {
  private static final int CHUNK = 256;

  private final Batch batch;
  private final List<Records.Range> ranges = new ArrayList<>();
  private long size;

  RecordValues(Batch batch) {
    this.batch = batch;
  }

  void append(Records.Range range) {
    batch.checkElements(range.size());
    // With their keys and headers, records are about as large as their values in a row.
    batch.charge(range.bytes());
    ranges.add(range);
    size += range.size();
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public long mostElementsSince(int first) {
    OrderedBytesCounter counter = new OrderedBytesCounter(batch.reused().child(0));
    long start = size;
    for (int last = ranges.size() - 1; start > first; last--) {
      Records.Range range = ranges.get(last);
      for (int i = range.from(); i < range.to(); i++) {
        long value = range.records().value(range.addresses()[i]);
        counter.add(range.records().page(value), (int) value);
      }
      start -= range.size();
    }
    return counter.most();
  }

  @Override
  public void writeTo(Storage target) {
    OrderedBytesReader reader = new OrderedBytesReader(target);
    long[] cursors = new long[(int) Math.min(size, CHUNK)];
    int count = 0;
    for (int next = 0; next < ranges.size(); next++) {
      Records.Range range = ranges.get(next);
      Records records = range.records();
      for (int i = range.from(); i < range.to(); i++) {
        cursors[count++] = records.value(range.addresses()[i]);
        if (count == CHUNK) {
          reader.readEach(records, cursors, count);
          count = 0;
        }
      }
      if (next + 1 == ranges.size() || !ranges.get(next + 1).records().equals(records)) {
        reader.readEach(records, cursors, count);
        count = 0;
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
