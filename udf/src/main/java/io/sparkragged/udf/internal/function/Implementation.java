package io.sparkragged.udf.internal.function;

import org.apache.spark.sql.types.DataType;

/** What a call does, once the types of its arguments and the values of its options are known. */
public sealed interface Implementation permits Binding, AggregateBinding, UserBinding {
  DataType resultType();
}
