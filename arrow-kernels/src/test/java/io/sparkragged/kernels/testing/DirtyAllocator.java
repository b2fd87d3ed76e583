package io.sparkragged.kernels.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.kernels.internal.memory.Memory;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.RootAllocator;

/**
 * A real allocator whose memory is never zero and can run out on cue. Closing it fails if anything
 * leaked or was written past the end of a buffer.
 */
public final class DirtyAllocator extends RootAllocator {
  private static final int GUARD_BYTES = 64;
  private static final byte DIRT = (byte) 0xA5;

  private final List<ArrowBuf> buffers = new ArrayList<>();
  private int lastGranted = Integer.MAX_VALUE;

  /** Returns how many buffers were ever handed out. */
  public int allocations() {
    return buffers.size();
  }

  /** Lets only this many more allocations succeed. */
  public void runOutAfter(int allocations) {
    lastGranted = buffers.size() + allocations;
  }

  @Override
  public ArrowBuf buffer(long size) {
    setLimit(buffers.size() < lastGranted ? Long.MAX_VALUE : getAllocatedMemory());
    ArrowBuf buffer = super.buffer(size + GUARD_BYTES);
    Memory.fill(buffer.memoryAddress(), size + GUARD_BYTES, DIRT);
    // Held until the end, so that the guard can still be read.
    buffer.getReferenceManager().retain();
    buffers.add(buffer.capacity(size));
    return buffer;
  }

  @Override
  public synchronized void close() {
    boolean overrun = false;
    for (ArrowBuf buffer : buffers) {
      for (int i = 0; i < GUARD_BYTES; i++) {
        overrun |= Memory.getByte(buffer.memoryAddress() + buffer.capacity() + i) != DIRT;
      }
      buffer.close();
    }
    super.close();
    assertThat(overrun).as("a write past the end of a buffer").isFalse();
  }
}
