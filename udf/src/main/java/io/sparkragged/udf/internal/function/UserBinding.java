package io.sparkragged.udf.internal.function;

import io.sparkragged.udf.internal.user.UserFunction;
import org.apache.spark.sql.types.DataType;

/** The implementation of a call of a user's function. */
public record UserBinding(UserFunction function) implements Implementation {
  @Override
  public DataType resultType() {
    return function.resultType();
  }
}
