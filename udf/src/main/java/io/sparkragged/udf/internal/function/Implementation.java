package io.sparkragged.udf.internal.function;

/** What a call does, once the types of its arguments and the values of its options are known. */
public sealed interface Implementation permits Binding, AggregateBinding {}
