package io.sparkragged.kernels.internal.table;

import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Memory;
import java.io.Serializable;
import java.util.Arrays;
import net.openhft.hashing.LongHashFunction;

/** Numbers distinct strings of bytes, as {@link LongIndex} does integers. */
final class TextIndex implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final long BYTES = Memory.arrayOffset(byte[].class);
  private static final LongHashFunction HASH = LongHashFunction.farmNa();
  private static final int MAX_BYTES = Integer.MAX_VALUE - 8;

  /** The strings, end to end, and where each one starts. */
  private byte[] text;

  private int[] offsets;
  private int[] slots;
  private int size;

  TextIndex() {
    this(0, 0);
  }

  /** Has room for so many strings of so many bytes in all, and grows past that if it must. */
  TextIndex(int strings, int bytes) {
    text = new byte[bytes];
    offsets = new int[strings + 1];
    slots = LongIndex.newSlots(strings);
  }

  /** The slots go by the low bits, which leaves the high ones for spreading strings over tables. */
  static long hash(byte[] bytes, int from, int to) {
    return HASH.hashBytes(bytes, from, to - from);
  }

  static byte[] bytesOf(Column strings, int entry) {
    byte[] bytes = new byte[strings.length(entry)];
    Memory.copy(null, strings.dataAddress() + strings.start(entry), bytes, BYTES, bytes.length);
    return bytes;
  }

  int size() {
    return size;
  }

  byte[] text() {
    return text;
  }

  /** Returns where a string starts in {@link #text}, which is where the one before it ends. */
  int start(int number) {
    return offsets[number];
  }

  int find(byte[] string) {
    return find(string, 0, string.length);
  }

  int find(byte[] bytes, int from, int to) {
    return slots[slotOf(bytes, from, to)] - 1;
  }

  int add(byte[] bytes, int from, int to) {
    int slot = slotOf(bytes, from, to);
    if (slots[slot] != 0) {
      return slots[slot] - 1;
    }
    append(bytes, from, to);
    slots[slot] = ++size;
    if (2 * size > slots.length) {
      slots = LongIndex.newSlots(size);
      for (int number = 0; number < size; number++) {
        slots[slotOf(text, offsets[number], offsets[number + 1])] = number + 1;
      }
    }
    return size - 1;
  }

  /** Gives up the room to grow. */
  void trim() {
    text = text.length == offsets[size] ? text : Arrays.copyOf(text, offsets[size]);
    offsets = offsets.length == size + 1 ? offsets : Arrays.copyOf(offsets, size + 1);
  }

  private void append(byte[] bytes, int from, int to) {
    long end = (long) offsets[size] + to - from;
    if (end > MAX_BYTES) {
      throw new IllegalArgumentException("a table can hold only " + MAX_BYTES + " bytes of text");
    } else if (end > text.length) {
      text = Arrays.copyOf(text, (int) Math.min(MAX_BYTES, end + end / 2));
    }
    if (size + 1 == offsets.length) {
      offsets = Arrays.copyOf(offsets, size + size / 2 + 2);
    }
    System.arraycopy(bytes, from, text, offsets[size], to - from);
    offsets[size + 1] = (int) end;
  }

  private int slotOf(byte[] bytes, int from, int to) {
    int mask = slots.length - 1;
    int slot = (int) hash(bytes, from, to) & mask;
    while (slots[slot] != 0
        && !Arrays.equals(text, offsets[slots[slot] - 1], offsets[slots[slot]], bytes, from, to)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
