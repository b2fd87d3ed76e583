package io.sparkragged.udf.internal.function;

import io.sparkragged.kernels.internal.build.Batch;
import java.io.Serializable;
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
public interface DirectPath extends Serializable {
  /** Returns the result, or null to leave the row to the kernel. */
  @Nullable Object apply(@Nullable Object[] inputs, int maxRowElements);

  /**
   * The first input, a list of the given type; or if that is empty or NULL, a list of the second.
   */
  static DirectPath firstUnlessEmpty(DataType listType) {
    DataType element = Types.descend(listType, 1);
    boolean isNumber = element instanceof NumericType;
    boolean isScalar = isNumber || element instanceof StringType;
    int mostNumbers = (int) (Batch.MAX_ROW_BYTES / 32);
    return (inputs, maxRowElements) -> {
      if (!(inputs[0] instanceof ArrayData list) || list.numElements() == 0) {
        return isScalar ? new GenericArrayData(new Object[] {inputs[1]}) : null;
      }
      // Each element at any depth takes at least a byte.
      int atMost =
          isNumber
              ? list.numElements()
              : list instanceof UnsafeArrayData unsafe
                  ? unsafe.getSizeInBytes()
                  : Integer.MAX_VALUE;
      return atMost <= Math.min(maxRowElements, mostNumbers) ? list : null;
    };
  }
}
