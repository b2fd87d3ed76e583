package io.sparkragged.kernels.internal.move;

import io.sparkragged.kernels.internal.memory.Bits;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Memory;
import io.sparkragged.kernels.internal.memory.Storage;

/** Unpacks what {@link BlockWriter} wrote into vectors of the same types. */
public final class BlockReader {
  private final Storage[] targets;
  private byte[] bytes = {};
  private int position;
  private long[] numbers = {};

  public BlockReader(Storage[] targets) {
    this.targets = targets;
  }

  /** Returns columns that are valid until the next call. */
  public Column[] read(byte[] block) {
    bytes = block;
    position = 0;
    int count = (int) word();
    Column[] columns = new Column[targets.length];
    for (int i = 0; i < columns.length; i++) {
      read(targets[i], count);
      columns[i] = new Column(targets[i].finish(count));
    }
    return columns;
  }

  private void read(Storage target, int count) {
    target.reserve(count, 0);
    switch (target.layout()) {
      case NULL -> {
        return;
      }
      case BITS -> readBits(target.dataAddress(), count, 1);
      case FIXED_WIDTH -> readFixedWidth(target, count);
      case VARIABLE_WIDTH -> {
        int length = readOffsets(target, count);
        target.reserveBytes(length, count);
        Memory.copy(bytes, BlockWriter.ARRAY_OFFSET + position, null, target.dataAddress(), length);
        position += length;
      }
      case LIST -> read(target.child(0), readOffsets(target, count));
      case STRUCT -> {
        for (int field = 0; field < target.childCount(); field++) {
          read(target.child(field), count);
        }
      }
    }
    if (word() == 0) {
      Bits.appendRepeated(target.validityAddress(), 0, true, count);
    } else {
      readBits(target.validityAddress(), count, 0);
    }
  }

  private void readBits(long bitmap, int count, long numberOfSetBit) {
    readNumbers(count);
    for (int i = 0; i < count; i++) {
      Bits.set(bitmap, i, numbers[i] == numberOfSetBit);
    }
  }

  /** A narrow value is stored as a word, whose rest the next value or the spare bytes take. */
  private void readFixedWidth(Storage target, int count) {
    int width = target.width();
    for (int offset = 0; offset < width; offset += Long.BYTES) {
      readNumbers(count);
      long data = target.dataAddress() + offset;
      for (int i = 0; i < count; i++) {
        Memory.putLong(data + (long) width * i, numbers[i]);
      }
    }
  }

  private int readOffsets(Storage target, int count) {
    readNumbers(count);
    int end = 0;
    for (int i = 0; i < count; i++) {
      end += (int) numbers[i];
      Memory.putInt(target.offsetsAddress() + 4L * i + 4, end);
    }
    return end;
  }

  private void readNumbers(int count) {
    if (count > numbers.length) {
      numbers = new long[count];
    }
    long least = word();
    int width = (int) word();
    long mask = Bits.lowest(Byte.SIZE * width);
    for (int i = 0; i < count; i++) {
      numbers[i] = least + ((long) BlockWriter.WORDS.get(bytes, position + i * width) & mask);
    }
    position += count * width;
  }

  private long word() {
    position += Long.BYTES;
    return (long) BlockWriter.WORDS.get(bytes, position - Long.BYTES);
  }
}
