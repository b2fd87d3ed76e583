package io.sparkragged.udf.internal.function;

import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;

/** How Spark compares the values of a type. */
public final class Orderings {
  private Orderings() {}

  public static boolean isOrderable(DataType type) {
    return RowOrdering.isOrderable(type);
  }

  /** Tells whether a type holds strings that are not compared by their bytes. */
  public static boolean isCollated(DataType type) {
    return type.existsRecursively(
        part -> part instanceof StringType && !part.equals(DataTypes.StringType));
  }
}
