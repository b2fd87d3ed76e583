package io.sparkragged.udf.internal.function;

import org.apache.spark.sql.types.DataType;

/** The implementation of a call of an aggregate. */
public record AggregateBinding(DataType resultType, Aggregation aggregation)
    implements Implementation {}
