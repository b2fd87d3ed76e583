package io.sparkragged.benchmarks;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;

/** The bytes of vectors that hold numbers, flat or in lists, and no NULLs. */
final class Buffers {
  private Buffers() {}

  /** The numbers, without the lists around them. */
  static BaseFixedWidthVector leaf(FieldVector vector) {
    return vector instanceof ListVector lists
        ? leaf(lists.getDataVector())
        : (BaseFixedWidthVector) vector;
  }

  static byte[] values(FieldVector vector) {
    BaseFixedWidthVector leaf = leaf(vector);
    return bytes(leaf.getDataBuffer(), leaf.getValueCount() * leaf.getTypeWidth());
  }

  static byte[] offsets(ListVector lists) {
    return bytes(lists.getOffsetBuffer(), (lists.getValueCount() + 1) * Integer.BYTES);
  }

  static byte[] bytes(ArrowBuf buffer, int count) {
    byte[] bytes = new byte[count];
    buffer.getBytes(0, bytes);
    return bytes;
  }

  /** SHA-256, as {@code benchmarks/peers/kernel_input.py} computes it. */
  static String digest(byte[] offsets, byte[] values) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      digest.update(offsets);
      return HexFormat.of().formatHex(digest.digest(values));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
