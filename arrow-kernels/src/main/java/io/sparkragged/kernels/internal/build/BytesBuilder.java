package io.sparkragged.kernels.internal.build;

import io.sparkragged.kernels.internal.memory.Layout;
import io.sparkragged.kernels.internal.memory.Memory;
import io.sparkragged.kernels.internal.memory.Storage;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Builds strings out of ranges of one array of UTF-8. */
public final class BytesBuilder implements Builder {
  private static final long BYTE_ARRAY_OFFSET = Memory.arrayOffset(byte[].class);

  private final Batch batch;
  private final Validity validity = new Validity();
  private final byte[] text;

  /** Where each string starts and ends in the text. */
  private int[] ranges = {};

  private int size;

  public BytesBuilder(Batch batch, byte[] text) {
    this.batch = batch;
    this.text = text;
  }

  public void append(int from, int to) {
    if (2 * size == ranges.length) {
      ranges = Arrays.copyOf(ranges, 2 * (size + size / 2 + 8));
    }
    ranges[2 * size] = from;
    ranges[2 * size++ + 1] = to;
    batch.charge((long) Footprint.STRING_BYTES + to - from);
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public void appendNull() {
    validity.setNull(size);
    append(0, 0);
  }

  @Override
  public void truncate(int newSize) {
    size = newSize;
    validity.truncate(newSize);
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
    target.allocate(Layout.VARIABLE_WIDTH, 0, 0, size);
    target.reserveBytes(IntStream.range(0, size).mapToLong(this::length).sum(), 0);
    validity.writeTo(target, size);
    int end = 0;
    for (int i = 0; i < size; i++) {
      Memory.copyShort(
          text, BYTE_ARRAY_OFFSET + ranges[2 * i], null, target.dataAddress() + end, length(i));
      end += length(i);
      Memory.putInt(target.offsetsAddress() + 4L * i + 4, end);
    }
  }

  private int length(int string) {
    return ranges[2 * string + 1] - ranges[2 * string];
  }
}
