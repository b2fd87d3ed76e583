package io.sparkragged.formats.internal.parquet.write;

import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Strings or byte arrays, each after its length. */
final class BinaryValues extends PageValues {
  private final boolean text;
  private int count;

  BinaryValues(boolean text) {
    this.text = text;
  }

  /** The first eight bytes of a value, padded with zeros. */
  static long firstWord(byte[] plain, int start, int length) {
    long mask = length >= Long.BYTES ? -1L : (1L << (length * Byte.SIZE)) - 1;
    return ByteBuilder.getLong(plain, start) & mask;
  }

  @Override
  int count() {
    return count;
  }

  @Override
  void add(SpecializedGetters source, int index) {
    UTF8String value =
        text ? source.getUTF8String(index) : UTF8String.fromBytes(source.getBinary(index));
    plain.add(value.numBytes(), Integer.BYTES);
    plain.addMemory(value.getBaseObject(), value.getBaseOffset(), value.numBytes());
    count++;
  }

  @Override
  void addSelected(UnsafeArrayData list, int first, long selected) {
    Object base = list.getBaseObject();
    long slots = elementsOffset(list) + (long) first * Long.BYTES;
    for (long rest = selected; rest != 0; rest &= rest - 1) {
      long slot = Platform.getLong(base, slots + (long) Long.numberOfTrailingZeros(rest) * 8);
      int start = (int) (slot >> 32);
      int length = (int) slot;
      long offset = list.getBaseOffset() + start;
      plain.add(length, Integer.BYTES);
      // For a short value, moving two words costs less than a call to copy memory.
      if (length <= ByteBuilder.SLACK && start <= list.getSizeInBytes() - ByteBuilder.SLACK) {
        byte[] target = plain.reserve(length);
        ByteBuilder.putLong(target, plain.size(), Platform.getLong(base, offset));
        ByteBuilder.putLong(target, plain.size() + 8, Platform.getLong(base, offset + 8));
        plain.resize(plain.size() + length);
      } else {
        plain.addMemory(base, offset, length);
      }
    }
    count += Long.bitCount(selected);
  }

  @Override
  void addFields(@Nullable Object base, long[] rows, int rowCount, int slot) {
    for (int i = 0; i < rowCount; i++) {
      long pointer = Platform.getLong(base, rows[i] + slot);
      long offset = rows[i] + (pointer >> 32);
      int length = (int) pointer;
      plain.add(length, Integer.BYTES);
      // A row pads each value to whole words.
      if (length > 0 && length <= Long.BYTES) {
        plain.add(Platform.getLong(base, offset), length);
      } else {
        plain.addMemory(base, offset, length);
      }
    }
    count += rowCount;
  }

  @Override
  void addBoundsTo(Statistics<?> statistics) {
    byte[] values = plain.array();
    int min = 0;
    int max = 0;
    long minPrefix = prefix(values, 0);
    long maxPrefix = minPrefix;
    for (int at = 0; at < plain.size(); at = end(values, at)) {
      long prefix = prefix(values, at);
      if (prefix <= minPrefix && compare(values, at, min) < 0) {
        min = at;
        minPrefix = prefix;
      }
      if (prefix >= maxPrefix && compare(values, at, max) > 0) {
        max = at;
        maxPrefix = prefix;
      }
    }
    statistics.updateStats(copy(values, min));
    statistics.updateStats(copy(values, max));
  }

  /** Returns the end of the value whose length prefix is at {@code at}. */
  static int end(byte[] values, int at) {
    return at + Integer.BYTES + ByteBuilder.getInt(values, at);
  }

  /** Returns a number that sorts like the value's first eight bytes, compared as unsigned. */
  private static long prefix(byte[] values, int at) {
    long word = firstWord(values, at + Integer.BYTES, ByteBuilder.getInt(values, at));
    return Long.reverseBytes(word) ^ Long.MIN_VALUE;
  }

  private static int compare(byte[] values, int left, int right) {
    return Arrays.compareUnsigned(
        values,
        left + Integer.BYTES,
        end(values, left),
        values,
        right + Integer.BYTES,
        end(values, right));
  }

  private static Binary copy(byte[] values, int at) {
    return Binary.fromConstantByteArray(
        Arrays.copyOfRange(values, at + Integer.BYTES, end(values, at)));
  }

  @Override
  Dictionary newDictionary(int maxBytes) {
    return new BinaryDictionary(maxBytes);
  }

  @Override
  void clear() {
    super.clear();
    count = 0;
  }
}
