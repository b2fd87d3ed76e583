package io.sparkragged.udf.internal.function;

import org.apache.spark.sql.types.DataType;

/** The implementation of a call of a row function. */
public record Binding(DataType resultType, Kernel kernel) implements Implementation {}
