package io.sparkragged.udf.internal.expression;

import io.sparkragged.udf.internal.function.AggregateBinding;
import io.sparkragged.udf.internal.function.Aggregation;
import java.util.function.IntFunction;

/** An aggregate with its types and options settled. */
public final class BoundAggregate extends Bound {
  private static final long serialVersionUID = 1L;

  private final Aggregation aggregation;
  private final boolean isOrdered;

  public BoundAggregate(Call call, AggregateBinding binding) {
    super(call);
    aggregation = binding.aggregation();
    isOrdered = binding.isOrdered();
  }

  /** See {@link AggregateBinding#isOrdered}. */
  public boolean isOrdered() {
    return isOrdered;
  }

  public Aggregation aggregation() {
    return aggregation;
  }

  /** Takes what to put at the end of the message when a group fails. */
  public NamedAccumulator newAccumulator(IntFunction<String> remarkOnGroup) {
    return new NamedAccumulator(this, remarkOnGroup);
  }
}
