package io.sparkragged.formats.internal.parquet.write;

import org.apache.parquet.column.statistics.Statistics;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/** Booleans, a byte each until the page ends. */
final class BooleanValues extends PageValues {
  @Override
  int count() {
    return plain.size();
  }

  @Override
  void add(SpecializedGetters source, int index) {
    plain.add(source.getBoolean(index) ? 1 : 0, 1);
  }

  @Override
  void addSelected(UnsafeArrayData list, int first, long selected) {
    byte[] target = plain.reserve(Long.SIZE);
    int end = plain.size();
    for (long rest = selected; rest != 0; rest &= rest - 1) {
      int flag = Byte.toUnsignedInt(list.getByte(first + Long.numberOfTrailingZeros(rest)));
      target[end++] = (byte) (-flag >>> 31);
    }
    plain.resize(end);
  }

  @Override
  void addFields(@Nullable Object base, long[] rows, int count, int slot) {
    for (int i = 0; i < count; i++) {
      plain.add(Platform.getBoolean(base, rows[i] + slot) ? 1 : 0, 1);
    }
  }

  @Override
  void addBoundsTo(Statistics<?> statistics) {
    byte[] flags = plain.array();
    int trues = 0;
    for (int i = 0; i < count(); i++) {
      trues += flags[i];
    }
    statistics.updateStats(trues == count());
    statistics.updateStats(trues > 0);
  }

  @Override
  @Nullable Dictionary newDictionary(int maxBytes) {
    return null;
  }

  @Override
  ByteBuilder encodePlain(ByteBuilder held) {
    byte[] flags = held.array();
    int groups = (held.size() + Byte.SIZE - 1) / Byte.SIZE;
    ByteBuilder.putLong(flags, held.size(), 0);
    for (int group = 0; group < groups; group++) {
      flags[group] =
          (byte) RleEncodable.packBytes(ByteBuilder.getLong(flags, group * Byte.SIZE), 1);
    }
    held.resize(groups);
    return held;
  }
}
