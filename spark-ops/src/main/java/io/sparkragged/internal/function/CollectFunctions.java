package io.sparkragged.internal.function;

import static io.sparkragged.udf.internal.function.Parameter.Kind.BOOLEAN_OPTION;
import static io.sparkragged.udf.internal.function.Parameter.Kind.INTEGER_OPTION;
import static io.sparkragged.udf.internal.function.Parameter.column;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.internal.aggregate.SequenceAccumulator;
import io.sparkragged.kernels.internal.aggregate.SlidingSequences;
import io.sparkragged.udf.internal.function.Arguments;
import io.sparkragged.udf.internal.function.BoundFunction;
import io.sparkragged.udf.internal.function.Orderings;
import io.sparkragged.udf.internal.function.Parameter;
import io.sparkragged.udf.internal.function.UnboundFunction;
import io.sparkragged.udf.internal.function.UnboundFunction.Example;
import io.sparkragged.udf.internal.function.WrongCall;
import java.util.List;

/** Defines the aggregate that turns events into sequences. */
final class CollectFunctions {
  private static final UnboundFunction COLLECT_SEQUENCE =
      UnboundFunction.aggregate(
          "collect_sequence",
          List.of(
              column("value"),
              column("order_key"),
              Parameter.of(INTEGER_OPTION, "max_length").optional(),
              Parameter.of(BOOLEAN_OPTION, "ignore_nulls").optional()),
          """
          A group's values in the order of their keys, and only the last `max_length` of them.

          NULL values are kept, and NULL keys come first. Pass a struct to order by several columns.
          A type that Spark cannot order is refused, as is a key with a collation.

          Equal keys go by value, so reruns agree. Calls of one aggregation or window that have the
          same `order_key` and `FILTER` give lists that line up: ties go by the first call's value,
          then by the second's, and so on, even if a later step drops some of the lists. `DISTINCT` calls
          each have rows of their own. In a window or a stream, one call on a struct is much faster
          than many calls, and gives the same order.

          `max_length` is a constant. Memory grows with it, and not with the number of a
          group's rows.

          `ignore_nulls => true` leaves out the rows whose value is NULL, before `max_length` counts.
          The others keep their order, but the list no longer lines up with those that have such rows.
          """,
          List.of(
              new Example(
                  "collect_sequence(item, time, 2) FROM VALUES ('c', 30), ('a', 10), ('b', 20) AS t(item, time)",
                  "[b, c]"),
              new Example(
                  "collect_sequence(item, time, ignore_nulls => true) FROM VALUES (NULL, 2), ('a', 1) AS t(item, time)",
                  "[a]")),
          CollectFunctions::bind);

  static final List<UnboundFunction> ALL = List.of(COLLECT_SEQUENCE);

  private CollectFunctions() {}

  private static BoundFunction bind(Arguments arguments) {
    for (String name : List.of("value", "order_key")) {
      if (!Orderings.isOrderable(arguments.type(name))) {
        throw arguments.wrongType(name, "of a type that Spark can order");
      }
    }
    if (Orderings.isCollated(arguments.type("order_key"))) {
      throw arguments.wrongType("order_key", "without a collation; add COLLATE UTF8_BINARY");
    }
    int maxLength =
        arguments.isGiven("max_length") ? arguments.integerOption("max_length") : Integer.MAX_VALUE;
    if (maxLength < 0) {
      throw new WrongCall("max_length is " + maxLength + " but must be at least 0");
    }
    boolean ignoresNulls = arguments.flag("ignore_nulls");
    return BoundFunction.orderedAggregate(
        Types.nest(arguments.type("value"), 1),
        () -> new SequenceAccumulator(maxLength, ignoresNulls),
        new SlidingSequences(maxLength, ignoresNulls),
        ignoresNulls);
  }
}
