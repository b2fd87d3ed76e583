package io.sparkragged.udf.internal.function;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.internal.reduce.NumberType;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Connects Spark's number types to the kernels' rules for the types of results. */
public final class Numbers {
  private static final Map<NumberType, DataType> SPARK_TYPES =
      Map.of(
          NumberType.BYTE, DataTypes.ByteType,
          NumberType.SHORT, DataTypes.ShortType,
          NumberType.INT, DataTypes.IntegerType,
          NumberType.LONG, DataTypes.LongType,
          NumberType.FLOAT, DataTypes.FloatType,
          NumberType.DOUBLE, DataTypes.DoubleType);

  private Numbers() {}

  /** Returns the type of the numbers inside any number of arrays. */
  public static NumberType of(DataType type) {
    for (NumberType candidate : NumberType.values()) {
      if (Types.leaf(type).equals(SPARK_TYPES.get(candidate))) {
        return candidate;
      }
    }
    throw new IllegalArgumentException(type + " holds no numbers");
  }

  /** Returns a type of the same depth with other numbers inside. */
  public static DataType with(DataType type, NumberType numbers) {
    return Types.withLeaf(type, Objects.requireNonNull(SPARK_TYPES.get(numbers)));
  }

  /** Returns a type of the same depth with the numbers that a reduction gives. */
  public static DataType reduced(DataType type, Reduction reduction) {
    return with(type, of(type).reducedBy(reduction));
  }
}
