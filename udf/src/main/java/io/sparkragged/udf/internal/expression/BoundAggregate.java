package io.sparkragged.udf.internal.expression;

import io.sparkragged.udf.internal.function.Aggregation;

/** An aggregate with its types and options settled. */
public final class BoundAggregate extends Bound {
  private static final long serialVersionUID = 1L;

  private final Aggregation aggregation;

  public BoundAggregate(Call call, Aggregation aggregation) {
    super(call);
    this.aggregation = aggregation;
  }

  public Aggregation aggregation() {
    return aggregation;
  }

  public NamedAccumulator newAccumulator() {
    return new NamedAccumulator(this);
  }
}
