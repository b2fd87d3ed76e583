package io.sparkragged.udf.internal.function;

import org.apache.spark.sql.types.DataType;

/** What a call does, once the types of its arguments and the values of its options are known. */
public record Binding(DataType resultType, Kernel kernel) {}
