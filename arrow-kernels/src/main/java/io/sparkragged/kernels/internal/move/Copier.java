package io.sparkragged.kernels.internal.move;

import io.sparkragged.kernels.internal.memory.Bits;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Layout;
import io.sparkragged.kernels.internal.memory.Storage;
import org.apache.arrow.vector.FieldVector;

/** Moves the entries that some {@link Runs} select, whatever their type. */
public final class Copier {
  private Copier() {}

  /** Fills a vector with {@code times} copies of a range of another, and returns it. */
  public static FieldVector repeat(
      FieldVector source, int start, int length, int times, Storage target) {
    Runs runs = new Runs(1);
    runs.forward(0, start, length, times);
    copy(runs, new Column[] {new Column(source)}, target);
    return target.finish(length * times);
  }

  /** Fills {@code target} from {@code sources}, which must all have its type. */
  public static void copy(Runs runs, Column[] sources, Storage target) {
    Column first = sources[0];
    int size = Math.toIntExact(runs.size());
    target.allocate(first.layout(), first.width(), first.childCount(), size);
    if (first.layout() == Layout.NULL) {
      return;
    }
    copyValidity(runs, sources, target);
    switch (first.layout()) {
      case BITS -> BitCopier.copy(runs, dataAddresses(sources), target.dataAddress());
      case FIXED_WIDTH ->
          FixedWidthCopier.copy(runs, dataAddresses(sources), first.width(), target.dataAddress());
      case VARIABLE_WIDTH -> {
        Runs bytes = OffsetCopier.copy(runs, sources, target.offsetsAddress());
        target.reserveBytes(bytes.size(), size);
        FixedWidthCopier.copy(bytes, dataAddresses(sources), 1, target.dataAddress());
      }
      case LIST -> {
        Runs elements = OffsetCopier.copy(runs, sources, target.offsetsAddress());
        copy(elements, children(sources, 0), target.child(0));
      }
      default -> {
        for (int field = 0; field < first.childCount(); field++) {
          copy(runs, children(sources, field), target.child(field));
        }
      }
    }
  }

  private static void copyValidity(Runs runs, Column[] sources, Storage target) {
    long[] bitmaps = new long[sources.length];
    boolean hasNulls = false;
    for (int i = 0; i < sources.length; i++) {
      bitmaps[i] = sources[i].validityAddress();
      hasNulls |= sources[i].hasNulls();
    }
    if (hasNulls) {
      BitCopier.copy(runs, bitmaps, target.validityAddress());
    } else {
      Bits.appendRepeated(target.validityAddress(), 0, true, (int) runs.size());
    }
  }

  private static long[] dataAddresses(Column[] sources) {
    long[] addresses = new long[sources.length];
    for (int i = 0; i < sources.length; i++) {
      addresses[i] = sources[i].dataAddress();
    }
    return addresses;
  }

  private static Column[] children(Column[] sources, int ordinal) {
    Column[] children = new Column[sources.length];
    for (int i = 0; i < sources.length; i++) {
      children[i] = sources[i].child(ordinal);
    }
    return children;
  }
}
