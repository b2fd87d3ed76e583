package io.sparkragged.internal.function;

import static io.sparkragged.udf.internal.function.Parameter.Kind.COUNT;
import static io.sparkragged.udf.internal.function.Parameter.column;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.Anchor;
import io.sparkragged.kernels.ChunkSequence;
import io.sparkragged.kernels.LengthsRange;
import io.sparkragged.kernels.NextItemExamples;
import io.sparkragged.kernels.SliceSequence;
import io.sparkragged.kernels.SplitByGap;
import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.kernels.internal.Times;
import io.sparkragged.udf.internal.function.Arguments;
import io.sparkragged.udf.internal.function.BoundFunction;
import io.sparkragged.udf.internal.function.Parameter;
import io.sparkragged.udf.internal.function.UnboundFunction;
import io.sparkragged.udf.internal.function.UnboundFunction.Example;
import java.util.List;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** Defines the functions that cut sequences into training examples. */
final class ExampleFunctions {
  private static final Parameter VALUES = column("values");

  private static final UnboundFunction SLICE_SEQUENCE =
      new UnboundFunction(
          "slice_sequence",
          List.of(VALUES, Parameter.of(COUNT, "start"), Parameter.of(COUNT, "stop").optional()),
          """
          Gives the entries from `start` up to `stop`, as Python's `values[start:stop]` does.

          A negative position counts from the end, and a position past an end is held to it. Without
          `stop`, the slice runs to the end.
          """,
          List.of(
              new Example("slice_sequence(array(1, 2, 3, 4, 5), 0, -2)", "[1, 2, 3]"),
              new Example("slice_sequence(array(1, 2, 3, 4, 5), -2)", "[4, 5]")),
          ExampleFunctions::bindSlice);

  private static final UnboundFunction CHUNK_SEQUENCE =
      new UnboundFunction(
          "chunk_sequence",
          List.of(
              VALUES,
              Parameter.of(COUNT, "size"),
              Parameter.of(COUNT, "overlap").withDefault(0),
              Parameter.option("anchor", Anchor.START)),
          """
          Cuts a list into chunks of at most `size` entries, and loses none.

          Chunks start every `size - overlap` entries, up to the first that reaches the end, which may
          be shorter. `anchor => 'end'` mirrors that: the last chunk is full, and the first may be
          shorter. `overlap` must be at least 0 and below `size`. An empty list has no chunk.
          """,
          List.of(
              new Example("chunk_sequence(array(1, 2, 3, 4, 5), 2)", "[[1, 2], [3, 4], [5]]"),
              new Example("chunk_sequence(array(1, 2, 3, 4), 3, 1)", "[[1, 2, 3], [3, 4]]"),
              new Example("chunk_sequence(array(1, 2, 3), 2, anchor => 'end')", "[[1], [2, 3]]")),
          ExampleFunctions::bindChunk);

  private static final UnboundFunction NEXT_ITEM_EXAMPLES =
      new UnboundFunction(
          "next_item_examples",
          List.of(
              VALUES,
              Parameter.of(COUNT, "max_length"),
              Parameter.of(COUNT, "min_length").withDefault(1),
              column("times").optional(),
              Parameter.of(COUNT, "last").optional()),
          """
          Pairs each entry of a list with the entries before it.

          The result is an `array<struct<position bigint, history, target>>`. It has an example for
          each entry with at least `min_length` earlier ones, and its `history` is the last
          `max_length` of those. With [`times`](rules.md#times), an entry is earlier only if its time
          is, so no target sees the rest of its own basket. `last` keeps only that many examples, from
          the end. None of the three numbers may be negative.
          """,
          List.of(
              new Example(
                  "next_item_examples(array(7, 8, 9), 50)", "[{1, [7], 8}, {2, [7, 8], 9}]"),
              new Example(
                  "next_item_examples(array(7, 8, 9), 50, times => array(1, 2, 2))",
                  "[{1, [7], 8}, {2, [7], 9}]"),
              new Example("next_item_examples(array(7, 8, 9), 1, last => 1)", "[{2, [8], 9}]")),
          ExampleFunctions::bindExamples);

  private static final UnboundFunction SPLIT_BY_GAP =
      new UnboundFunction(
          "split_by_gap",
          List.of(VALUES, column("times"), Parameter.of(COUNT, "gap")),
          """
          Splits a list into sessions, wherever a time is more than `gap` after the one before.

          That is where Spark's `session_window` starts one. `gap` must be positive. It is a number if
          the [`times`](rules.md#times) are numbers, and else a day-time interval, such as
          `INTERVAL 30 MINUTES`. An empty list has no session.
          """,
          List.of(new Example("split_by_gap(array(7, 8, 9), array(0, 5, 11), 5)", "[[7, 8], [9]]")),
          ExampleFunctions::bindSplit);

  private static final UnboundFunction LENGTHS_RANGE =
      new UnboundFunction(
          "lengths_range",
          List.of(column("lengths")),
          """
          Counts from 0 up to each length in turn, as Caffe2's `LengthsRangeFill` does.

          The result is an `array<int>`. For the lengths of a pack's pieces, it is the position ids.
          """,
          List.of(new Example("lengths_range(array(2, 0, 3))", "[0, 1, 0, 1, 2]")),
          arguments -> {
            arguments.counts("lengths");
            return BoundFunction.of(
                Types.nest(DataTypes.IntegerType, 1),
                (inputs, context) -> LengthsRange.range(inputs.list(0), context));
          });

  static final List<UnboundFunction> ALL =
      List.of(SLICE_SEQUENCE, CHUNK_SEQUENCE, NEXT_ITEM_EXAMPLES, SPLIT_BY_GAP, LENGTHS_RANGE);

  private ExampleFunctions() {}

  private static BoundFunction bindSlice(Arguments arguments) {
    arguments.integers("start", 0);
    if (arguments.isGiven("stop")) {
      arguments.integers("stop", 0);
    }
    int stop = arguments.input("stop");
    return BoundFunction.of(
        arguments.list("values"),
        (inputs, context) ->
            SliceSequence.slice(inputs.list(0), inputs.get(1), inputs.optional(stop), context));
  }

  private static BoundFunction bindChunk(Arguments arguments) {
    arguments.count("size", 1);
    arguments.count("overlap");
    arguments.checkConstants(
        given -> Checks.overlap(given[0].longValue(), given[1].longValue()), "size", "overlap");
    Anchor anchor = arguments.choice("anchor", Anchor.class);
    return BoundFunction.of(
        Types.nest(arguments.list("values"), 1),
        (inputs, context) ->
            ChunkSequence.chunks(inputs.list(0), inputs.get(1), inputs.get(2), anchor, context));
  }

  private static BoundFunction bindExamples(Arguments arguments) {
    ArrayType values = arguments.list("values");
    arguments.count("max_length");
    arguments.count("min_length");
    if (arguments.isGiven("times")) {
      takeTimes(arguments);
    }
    if (arguments.isGiven("last")) {
      arguments.count("last");
    }
    int times = arguments.input("times");
    int last = arguments.input("last");
    DataType example =
        Types.struct(
            List.of("position", "history", "target"),
            DataTypes.LongType,
            values,
            values.elementType());
    return BoundFunction.of(
        Types.nest(example, 1),
        (inputs, context) ->
            NextItemExamples.examples(
                inputs.list(0),
                inputs.get(1),
                inputs.get(2),
                (ListVector) inputs.optional(times),
                inputs.optional(last),
                context));
  }

  private static BoundFunction bindSplit(Arguments arguments) {
    ArrayType values = arguments.list("values");
    boolean isInterval = arguments.type("gap") instanceof DayTimeIntervalType;
    DataType time = takeTimes(arguments);
    if (arguments.type("gap") instanceof NullType) {
      arguments.cast("gap", DataTypes.LongType);
    } else if (!isInterval && !(time instanceof NumericType || time instanceof NullType)) {
      throw arguments.wrongType(
          "gap",
          "a day-time interval, such as INTERVAL 30 MINUTES, since the times are no numbers");
    } else if (isInterval
        ? time instanceof NumericType
        : !(arguments.type("gap") instanceof NumericType)) {
      throw arguments.wrongType("gap", "a number, as the times are");
    }
    arguments.checkConstants(given -> Times.checkGap(given[0], isInterval), "gap");
    return BoundFunction.of(
        Types.nest(values, 1),
        (inputs, context) ->
            SplitByGap.split(inputs.list(0), inputs.list(1), inputs.get(2), context));
  }

  /** Returns the type of a time, as it was given. */
  private static DataType takeTimes(Arguments arguments) {
    DataType time = arguments.list("times").elementType();
    if (time instanceof NullType) {
      arguments.integers("times", 1);
    } else if (!(time instanceof NumericType
        || time instanceof DateType
        || time instanceof TimestampType
        || time instanceof TimestampNTZType
        || time instanceof DayTimeIntervalType)) {
      throw arguments.wrongType(
          "times", "an array of numbers, dates, timestamps or day-time intervals");
    }
    return time;
  }
}
