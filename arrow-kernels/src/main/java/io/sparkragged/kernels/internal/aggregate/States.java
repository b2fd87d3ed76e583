package io.sparkragged.kernels.internal.aggregate;

import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.build.Batch;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * The arrays in which a group's state is kept, and travels between tasks.
 *
 * <p>Streams store them in checkpoints, so every layout must stay readable. Version 1 has no
 * header. It is empty or begins with a length or a count, so a later version can begin with a long
 * of -1.
 */
final class States {
  /** Four arrays of this size fit in a region of G1, with their headers. */
  static final int SMALL_ARRAY_BYTES = (256 << 10) - 64;

  private States() {}

  static byte[] write(long bytes, Consumer<ByteBuffer> writer) {
    check(bytes);
    byte[] state = new byte[(int) bytes];
    writer.accept(open(state));
    return state;
  }

  /** Returns a copy with room for {@code needed} bytes, and to grow further. */
  static byte[] grow(byte[] state, long needed) {
    check(needed);
    return Arrays.copyOf(
        state, (int) Math.min(Batch.MAX_ROW_BYTES, Math.max(needed, 2L * state.length)));
  }

  /**
   * Returns the most heap that an array can cost. G1's regions are 1 MB or more, and it leaves the
   * rest of one unused where a large array does not fit, or after an array of half a region.
   */
  static long heapBytes(long arrayBytes) {
    return arrayBytes > SMALL_ARRAY_BYTES ? 2 * arrayBytes : arrayBytes;
  }

  private static void check(long bytes) {
    if (bytes > Batch.MAX_ROW_BYTES) {
      throw new BadRow(
          "one group's running result takes "
              + bytes
              + " bytes, but a row can hold only "
              + Batch.MAX_ROW_BYTES);
    }
  }

  static ByteBuffer open(byte[] state) {
    return ByteBuffer.wrap(state).order(ByteOrder.LITTLE_ENDIAN);
  }
}
