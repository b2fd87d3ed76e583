package io.sparkragged.kernels.internal.build;

import io.sparkragged.kernels.internal.memory.Memory;
import io.sparkragged.kernels.internal.memory.Storage;
import java.util.Arrays;
import org.apache.arrow.vector.types.pojo.Field;

/** Builds what another builder does, and then writes computed integers over some of its entries. */
public final class PatchedBuilder implements Builder {
  private final Builder entries;
  private int[] indices = {};
  private long[] integers = {};
  private int count;

  public PatchedBuilder(Builder entries) {
    this.entries = entries;
  }

  /** Replaces the entry that was appended last, an integer that is not NULL, by one that fits. */
  public void patchLast(long integer) {
    if (count == indices.length) {
      indices = Arrays.copyOf(indices, 2 * count + 16);
      integers = Arrays.copyOf(integers, indices.length);
    }
    indices[count] = (int) entries.size() - 1;
    integers[count++] = integer;
  }

  @Override
  public long size() {
    return entries.size();
  }

  @Override
  public void appendNull() {
    entries.appendNull();
  }

  @Override
  public void truncate(int size) {
    entries.truncate(size);
    while (count > 0 && indices[count - 1] >= size) {
      count--;
    }
  }

  @Override
  public long mostElementsSince(int first) {
    return entries.mostElementsSince(first);
  }

  @Override
  public Field field(String name) {
    return entries.field(name);
  }

  @Override
  public void writeTo(Storage target) {
    entries.writeTo(target);
    for (int i = 0; i < count; i++) {
      long address = target.dataAddress() + (long) indices[i] * target.width();
      switch (target.width()) {
        case Byte.BYTES -> Memory.putByte(address, (byte) integers[i]);
        case Short.BYTES -> Memory.putShort(address, (short) integers[i]);
        case Integer.BYTES -> Memory.putInt(address, (int) integers[i]);
        default -> Memory.putLong(address, integers[i]);
      }
    }
  }
}
