package io.sparkragged.bridge.internal.convert;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.jspecify.annotations.Nullable;

/**
 * Reads the arrays inside a scan's vectors in place. The public bulk getters allocate a copy, which
 * is a fifth of the time of a whole query; they are what is left if Spark renames these fields.
 */
final class HeapVectors {
  private static final byte[] NO_NULLS = new byte[PrimitiveAppender.CHUNK];

  private static final @Nullable VarHandle NULLS = field("nulls", byte[].class);
  private static final @Nullable VarHandle INTS = field("intData", int[].class);
  private static final @Nullable VarHandle LONGS = field("longData", long[].class);
  private static final @Nullable VarHandle FLOATS = field("floatData", float[].class);
  private static final @Nullable VarHandle DOUBLES = field("doubleData", double[].class);

  private HeapVectors() {}

  /** Returns the primitive array of a vector's values, or null if it has none to read. */
  static @Nullable Object values(ColumnVector vector, Physical physical) {
    if (!(vector instanceof OnHeapColumnVector heap) || heap.hasDictionary()) {
      return null;
    }
    return switch (physical) {
      case INT -> INTS == null ? null : (int[]) INTS.get(heap);
      case LONG -> LONGS == null ? null : (long[]) LONGS.get(heap);
      case FLOAT -> FLOATS == null ? null : (float[]) FLOATS.get(heap);
      case DOUBLE -> DOUBLES == null ? null : (double[]) DOUBLES.get(heap);
      default -> null;
    };
  }

  /** Returns the first NULL in a range of at most a chunk, or the range's end. */
  static int nextNull(ColumnVector vector, int from, int to) {
    // A vector that is NULL as a whole does not mark its entries, hence the look at the first.
    if (NULLS != null && vector instanceof OnHeapColumnVector heap && !heap.isNullAt(from)) {
      int position = Arrays.mismatch((byte[]) NULLS.get(heap), from, to, NO_NULLS, 0, to - from);
      return position < 0 ? to : from + position;
    }
    int position = from;
    while (position < to && !vector.isNullAt(position)) {
      position++;
    }
    return position;
  }

  private static @Nullable VarHandle field(String name, Class<?> type) {
    try {
      return MethodHandles.privateLookupIn(OnHeapColumnVector.class, MethodHandles.lookup())
          .findVarHandle(OnHeapColumnVector.class, name, type);
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }
}
