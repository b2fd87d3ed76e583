package io.sparkragged.kernels.internal.build;

import io.sparkragged.kernels.internal.memory.Bits;
import io.sparkragged.kernels.internal.memory.Storage;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The positions of a builder's NULL entries. */
final class Validity {
  private @Nullable BitSet nulls;

  void setNull(int index) {
    if (nulls == null) {
      nulls = new BitSet();
    }
    nulls.set(index);
  }

  void truncate(int size) {
    if (nulls != null && nulls.length() > size) {
      nulls.clear(size, nulls.length());
    }
  }

  void writeTo(Storage target, int size) {
    Bits.appendRepeated(target.validityAddress(), 0, true, size);
    if (nulls != null) {
      nulls.stream().forEach(index -> Bits.set(target.validityAddress(), index, false));
    }
  }
}
