package io.sparkragged.udf.internal.function;

import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** The implementation of a call of a row function. */
public record Binding(DataType resultType, Kernel kernel, @Nullable DirectPath directPath)
    implements Implementation {
  public Binding(DataType resultType, Kernel kernel) {
    this(resultType, kernel, null);
  }
}
