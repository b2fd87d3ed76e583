package io.sparkragged.formats.internal.arrow.write;

import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Layout;
import io.sparkragged.kernels.internal.memory.Memory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;

/**
 * The nodes and buffers of a record batch, copied out of its vectors.
 *
 * <p>Arrow's own unloading would put the uninitialized memory under NULLs into the file, and before
 * Arrow 19 leaves out the one offset that an empty list vector must have.
 */
final class BatchBody {
  private static final long BYTE_ARRAY = Memory.arrayOffset(byte[].class);

  private final List<ArrowFieldNode> nodes = new ArrayList<>();
  private final List<byte[]> buffers = new ArrayList<>();

  List<ArrowFieldNode> nodes() {
    return nodes;
  }

  List<byte[]> buffers() {
    return buffers;
  }

  /** Adds the first {@code count} entries of a column. */
  void add(Column column, int count) {
    Layout layout = column.layout();
    if (layout == Layout.NULL) {
      nodes.add(new ArrowFieldNode(count, count));
      return;
    }
    BitSet valid = bits(column.validityAddress(), count);
    addValidity(valid, count);
    int inner = count;
    if (layout == Layout.LIST || layout == Layout.VARIABLE_WIDTH) {
      buffers.add(offsets(column, count));
      inner = column.start(count);
    }
    if (layout == Layout.BITS) {
      BitSet values = bits(column.dataAddress(), count);
      values.and(valid);
      buffers.add(bitmap(values, count));
    } else if (layout == Layout.VARIABLE_WIDTH) {
      buffers.add(copy(column.dataAddress(), inner));
    } else if (layout == Layout.FIXED_WIDTH) {
      int width = column.width();
      byte[] values = copy(column.dataAddress(), (long) count * width);
      for (int i = valid.nextClearBit(0); i < count; i = valid.nextClearBit(i + 1)) {
        Arrays.fill(values, i * width, (i + 1) * width, (byte) 0);
      }
      buffers.add(values);
    }
    for (int i = 0; i < column.childCount(); i++) {
      add(column.child(i), inner);
    }
  }

  /** Starts a node; for a fixed-size list, this is all of it but its elements. */
  void addValidity(BitSet valid, int count) {
    int nulls = count - valid.cardinality();
    nodes.add(new ArrowFieldNode(count, nulls));
    buffers.add(nulls == 0 ? new byte[0] : bitmap(valid, count));
  }

  private static byte[] offsets(Column column, int count) {
    ByteBuffer offsets =
        ByteBuffer.allocate(Math.multiplyExact(count + 1, Integer.BYTES))
            .order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i <= count; i++) {
      offsets.putInt(column.start(i));
    }
    return offsets.array();
  }

  private static BitSet bits(long address, int count) {
    BitSet bits = BitSet.valueOf(copy(address, (count + 7L) / 8));
    bits.clear(count, count + Byte.SIZE);
    return bits;
  }

  private static byte[] bitmap(BitSet bits, int count) {
    return Arrays.copyOf(bits.toByteArray(), (count + 7) / 8);
  }

  private static byte[] copy(long address, long size) {
    byte[] bytes = new byte[Math.toIntExact(size)];
    Memory.copy(null, address, bytes, BYTE_ARRAY, size);
    return bytes;
  }
}
