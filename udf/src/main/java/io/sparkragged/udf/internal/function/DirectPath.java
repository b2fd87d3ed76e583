package io.sparkragged.udf.internal.function;

import io.sparkragged.bridge.internal.convert.ListReverser;
import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.internal.build.Batch;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/**
 * A way to a call's result on Spark's own values, for a function that does less work than the
 * copies to Arrow and back. It answers only for rows that the kernel could not refuse.
 */
@FunctionalInterface
public interface DirectPath extends java.io.Serializable {
  /** Returns the result, or null to leave the row to the kernel. */
  @Nullable Object apply(@Nullable Object[] inputs, int maxRowElements);

  /**
   * The first input, a list of the given type; or if that is empty or NULL, a list of the second.
   */
  static DirectPath firstUnlessEmpty(DataType listType) {
    DataType element = Types.descend(listType, 1);
    boolean isNumber = element instanceof NumericType;
    boolean isScalar = isNumber || element instanceof StringType;
    return (inputs, maxRowElements) -> {
      if (!(inputs[0] instanceof ArrayData list) || list.numElements() == 0) {
        return isScalar ? new GenericArrayData(new Object[] {inputs[1]}) : null;
      }
      return surelyFits(list, isNumber, maxRowElements) ? list : null;
    };
  }

  /** The first input, a list, with as many of its entries reversed as the second says. */
  static @Nullable DirectPath firstWithStartReversed(DataType listType) {
    DataType element = Types.descend(listType, 1);
    boolean isNumber = element instanceof NumericType;
    ListReverser reverser = ListReverser.of(element);
    if (reverser == null) {
      return null;
    }
    return (inputs, maxRowElements) ->
        inputs[0] instanceof UnsafeArrayData list
                && inputs[1] instanceof Number length
                && length.longValue() >= 0
                && length.longValue() <= list.numElements()
                && surelyFits(list, isNumber, maxRowElements)
            ? reverser.reverse(list, length.intValue())
            : null;
  }

  private static boolean surelyFits(ArrayData list, boolean holdsNumbers, int maxRowElements) {
    // Each element at any depth takes at least a byte in a row, and at most 32 in Arrow.
    int atMost =
        holdsNumbers
            ? list.numElements()
            : list instanceof UnsafeArrayData unsafe ? unsafe.getSizeInBytes() : Integer.MAX_VALUE;
    return atMost <= Math.min(maxRowElements, Batch.MAX_ROW_BYTES / 32);
  }
}
