package io.sparkragged.kernels.internal.aggregate;

import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.build.Batch;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Consumer;

/** The bytes in which a group's state travels between tasks. */
final class States {
  private States() {}

  static byte[] write(long bytes, Consumer<ByteBuffer> writer) {
    if (bytes > Batch.MAX_ROW_BYTES) {
      throw new BadRow(
          "one group's running result takes "
              + bytes
              + " bytes, but a row can hold only "
              + Batch.MAX_ROW_BYTES);
    }
    byte[] state = new byte[(int) bytes];
    writer.accept(open(state));
    return state;
  }

  static ByteBuffer open(byte[] state) {
    return ByteBuffer.wrap(state).order(ByteOrder.LITTLE_ENDIAN);
  }
}
