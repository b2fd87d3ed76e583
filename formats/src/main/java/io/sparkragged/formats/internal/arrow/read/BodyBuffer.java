package io.sparkragged.formats.internal.arrow.read;

import io.sparkragged.formats.internal.arrow.ipc.Codec;
import io.sparkragged.kernels.internal.memory.Bits;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * One buffer of a record batch. Nothing is read until it is used, and every access is checked.
 * Unless it is compressed, only a window of it is in memory, so a batch may exceed the heap.
 */
final class BodyBuffer {
  static final int WINDOW_BYTES = 1 << 18;

  private static final long NOT_COMPRESSED = -1;

  /** Neither codec can reach this compression ratio. */
  private static final long MAX_RATIO = 1 << 16;

  private static final VarHandle SHORTS = view(short[].class);
  private static final VarHandle INTS = view(int[].class);
  private static final VarHandle LONGS = view(long[].class);

  private final FileInput source;
  private final boolean randomAccess;
  private @Nullable Codec pendingCodec;
  private boolean decompressed;
  private long offset;
  private long size;
  private byte[] window = new byte[0];
  private long windowStart;
  private long windowEnd;

  BodyBuffer(
      FileInput source, long offset, long size, @Nullable Codec codec, boolean randomAccess) {
    this.source = source;
    this.offset = offset;
    this.size = size;
    this.randomAccess = randomAccess;
    pendingCodec = size == 0 ? null : codec;
  }

  long size() {
    if (pendingCodec != null) {
      decompress(pendingCodec);
      pendingCodec = null;
    }
    return size;
  }

  /** Checks that this buffer has room for the entries, and returns it. */
  BodyBuffer requireEntries(long entries, int width) {
    if (entries > size() / width) {
      throw source.corrupt(
          offset, "a buffer of " + size + " bytes is to hold " + entries + " entries of " + width);
    }
    return this;
  }

  /** Brings a range into {@link #window()}, and returns where it starts there. */
  int load(long from, int length) {
    if (from < windowStart || length < 0 || from > windowEnd - length) {
      moveWindow(from, length);
    }
    return (int) (from - windowStart);
  }

  byte[] window() {
    return window;
  }

  long signed(long index, int width) {
    int at = load(index * width, width);
    return switch (width) {
      case Long.BYTES -> (long) LONGS.get(window, at);
      case Integer.BYTES -> (int) INTS.get(window, at);
      case Short.BYTES -> (short) SHORTS.get(window, at);
      default -> window[at];
    };
  }

  /** An unsigned value of 2^63 or more comes back negative. */
  long integer(long index, int width, boolean signed) {
    return signed(index, width) & (signed ? -1L : Bits.lowest(width * Byte.SIZE));
  }

  boolean bit(long index) {
    return (signed(index >>> 3, 1) >> (index & 7) & 1) != 0;
  }

  /** Returns a byte's offset in the file, or the buffer's own offset if it is compressed. */
  long offsetOf(long position) {
    return decompressed ? offset : offset + position;
  }

  private void moveWindow(long from, int length) {
    if (from < 0 || length < 0 || from > size() - length) {
      throw source.corrupt(
          offset, length + " bytes at " + from + " lie outside a buffer of " + size());
    }
    if (decompressed) {
      return;
    }
    if (randomAccess && size <= FileInput.MAX_ARRAY_BYTES) {
      window = source.read(offset, size, "a buffer").array();
      windowEnd = size;
      return;
    }
    int wanted = (int) Math.min(size - from, Math.max(length, WINDOW_BYTES));
    if (window.length < wanted) {
      window = new byte[wanted];
    }
    source.readInto(window, offset + from, wanted);
    windowStart = from;
    windowEnd = from + wanted;
  }

  private void decompress(Codec codec) {
    if (size < Long.BYTES) {
      throw source.corrupt(offset, "a compressed buffer has only " + size + " bytes");
    }
    long declaredSize = source.read(offset, Long.BYTES, "a buffer's size").getLong();
    if (declaredSize == NOT_COMPRESSED || (declaredSize == 0 && size == Long.BYTES)) {
      offset += Long.BYTES;
      size -= Long.BYTES;
      return;
    }
    if (declaredSize < 0 || declaredSize / MAX_RATIO > size) {
      throw source.corrupt(offset, "a buffer of " + size + " bytes is to hold " + declaredSize);
    }
    if (declaredSize > FileInput.MAX_ARRAY_BYTES) {
      throw source.refused(
          offset,
          "a compressed buffer is to hold "
              + declaredSize
              + " bytes; the most is "
              + FileInput.MAX_ARRAY_BYTES);
    }
    byte[] compressed = source.read(offset + Long.BYTES, size - Long.BYTES, "a buffer").array();
    try {
      window = codec.decompress(compressed, (int) declaredSize);
    } catch (IOException | RuntimeException e) {
      throw source.corrupt(
          offset, "a buffer does not decompress to " + declaredSize + " bytes: " + e.getMessage());
    }
    decompressed = true;
    size = declaredSize;
    windowEnd = declaredSize;
  }

  private static VarHandle view(Class<?> arrayClass) {
    return MethodHandles.byteArrayViewVarHandle(arrayClass, ByteOrder.LITTLE_ENDIAN);
  }
}
