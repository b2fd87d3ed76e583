package io.sparkragged.kernels.internal.build;

import io.sparkragged.kernels.internal.memory.Layout;
import io.sparkragged.kernels.internal.memory.Memory;
import io.sparkragged.kernels.internal.memory.Storage;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Builds strings out of UTF-8 arrays, which it borrows until it is written. */
public final class BytesBuilder implements Builder {
  private static final long BYTE_ARRAY_OFFSET = Memory.arrayOffset(byte[].class);
  private static final byte[] EMPTY = {};

  private final Batch batch;
  private final Validity validity = new Validity();
  private final List<byte[]> values = new ArrayList<>();

  public BytesBuilder(Batch batch) {
    this.batch = batch;
  }

  public void append(byte[] value) {
    values.add(value);
    batch.charge((long) Footprint.STRING_BYTES + value.length);
  }

  @Override
  public long size() {
    return values.size();
  }

  @Override
  public void appendNull() {
    validity.setNull(values.size());
    append(EMPTY);
  }

  @Override
  public void truncate(int size) {
    values.subList(size, values.size()).clear();
    validity.truncate(size);
  }

  @Override
  public long mostElementsSince(int first) {
    return size() - first;
  }

  @Override
  public Field field(String name) {
    return Field.nullable(name, ArrowType.Utf8.INSTANCE);
  }

  @Override
  public void writeTo(Storage target) {
    target.allocate(Layout.VARIABLE_WIDTH, 0, 0, values.size());
    target.reserveBytes(values.stream().mapToLong(value -> value.length).sum(), 0);
    validity.writeTo(target, values.size());
    int end = 0;
    for (int i = 0; i < values.size(); i++) {
      byte[] value = values.get(i);
      Memory.copy(value, BYTE_ARRAY_OFFSET, null, target.dataAddress() + end, value.length);
      end += value.length;
      Memory.putInt(target.offsetsAddress() + 4L * i + 4, end);
    }
  }
}
