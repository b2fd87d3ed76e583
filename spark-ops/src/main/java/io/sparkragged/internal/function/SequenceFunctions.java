package io.sparkragged.internal.function;

import static io.sparkragged.udf.internal.function.Parameter.Kind.COUNT;
import static io.sparkragged.udf.internal.function.Parameter.Kind.FILL_VALUE;
import static io.sparkragged.udf.internal.function.Parameter.column;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.HashBucket;
import io.sparkragged.kernels.Keep;
import io.sparkragged.kernels.Padding;
import io.sparkragged.kernels.Side;
import io.sparkragged.kernels.SlidingWindows;
import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.udf.internal.function.Arguments;
import io.sparkragged.udf.internal.function.BoundFunction;
import io.sparkragged.udf.internal.function.Parameter;
import io.sparkragged.udf.internal.function.UnboundFunction;
import io.sparkragged.udf.internal.function.UnboundFunction.Example;
import io.sparkragged.udf.internal.function.WrongCall;
import java.util.List;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;

/** Defines the functions that shape lists for a trainer. */
final class SequenceFunctions {
  private static final Parameter VALUES = column("values");
  private static final Parameter LENGTH = Parameter.of(COUNT, "length");
  private static final Parameter PAD = Parameter.of(FILL_VALUE, "pad");
  private static final Parameter SIDE = Parameter.option("side", Side.RIGHT);
  private static final Parameter KEEP = Parameter.option("keep", Keep.FIRST);

  private static final UnboundFunction PAD_SEQUENCE =
      new UnboundFunction(
          "pad_sequence",
          List.of(VALUES, LENGTH, PAD, SIDE, KEEP),
          """
          Cuts or pads a list to exactly `length` entries.

          `side` is where the padding goes, `'right'` or `'left'`. `keep` is what survives a cut,
          `'first'` or `'last'`. A NULL row counts as empty. `pad` is a
          [fill value](rules.md#fill-values); it may be NULL, which then is the element.

          A list of lengths cuts and pads that many axes, the outermost first, and `pad` stands among
          the entries of the last. A NULL list on any of them counts as empty. If the list is a
          column, the axes are those by which `values` is nested deeper than `pad`.
          """,
          List.of(
              new Example("pad_sequence(array(1, 2), 4, 0)", "[1, 2, 0, 0]"),
              new Example("pad_sequence(array(1, 2), 4, 0, 'left')", "[0, 0, 1, 2]"),
              new Example("pad_sequence(array(1, 2, 3), 2, 0, keep => 'last')", "[2, 3]"),
              new Example(
                  "pad_sequence(array(array(1, 2, 3)), array(2, 2), 0)", "[[1, 2], [0, 0]]")),
          SequenceFunctions::bindPad);

  private static final UnboundFunction TRUNCATE_SEQUENCE =
      new UnboundFunction(
          "truncate_sequence",
          List.of(VALUES, LENGTH, KEEP),
          """
          Cuts a list to its `'first'` or `'last'` `length` entries, and leaves a shorter one whole.
          """,
          List.of(
              new Example("truncate_sequence(array(1, 2, 3), 2)", "[1, 2]"),
              new Example("truncate_sequence(array(1, 2, 3), 50, 'last')", "[1, 2, 3]")),
          arguments -> {
            arguments.count("length");
            Keep keep = arguments.choice("keep", Keep.class);
            return BoundFunction.of(
                arguments.list("values"),
                (inputs, context) ->
                    Padding.truncate(inputs.list(0), inputs.get(1), keep, context));
          });

  private static final UnboundFunction SEQUENCE_MASK =
      new UnboundFunction(
          "sequence_mask",
          List.of(column("n"), LENGTH, SIDE),
          """
          Gives `length` booleans that are true where a padded list has its `n` real entries.

          `side` is where the padding is. `n` is held to `[0, length]`, and NULL counts as 0.
          """,
          List.of(
              new Example("sequence_mask(2, 3)", "[true, true, false]"),
              new Example("sequence_mask(1, 3, 'left')", "[false, false, true]")),
          arguments -> {
            arguments.integers("n", 0);
            arguments.count("length");
            Side side = arguments.choice("side", Side.class);
            return BoundFunction.of(
                Types.nest(DataTypes.BooleanType, 1),
                (inputs, context) -> Padding.mask(inputs.get(0), inputs.get(1), side, context));
          });

  private static final UnboundFunction STRIP_PADDING =
      new UnboundFunction(
          "strip_padding",
          List.of(VALUES, PAD, SIDE),
          """
          Removes the run of `pad` at one end of a list.

          `pad` is a [fill value](rules.md#fill-values), and is compared as by `<=>`: NULL equals NULL,
          NaN equals NaN, and -0.0 equals 0.0. Types that `<=>` refuses, such as maps, are refused,
          and so are strings with a collation other than `UTF8_BINARY`.
          """,
          List.of(
              new Example("strip_padding(array(0, 1, 0, 0), 0)", "[0, 1]"),
              new Example("strip_padding(array(NULL, 'a'), NULL, 'left')", "[a]")),
          SequenceFunctions::bindStrip);

  private static final UnboundFunction SLIDING_WINDOWS =
      new UnboundFunction(
          "sliding_windows",
          List.of(VALUES, Parameter.of(COUNT, "size"), Parameter.of(COUNT, "step").withDefault(1)),
          """
          Gives every full window of `size` entries that starts at a multiple of `step`.

          Both must be at least 1. A list shorter than `size` has no window.
          """,
          List.of(
              new Example("sliding_windows(array(1, 2, 3), 2)", "[[1, 2], [2, 3]]"),
              new Example("sliding_windows(array(1, 2, 3, 4, 5), 2, 2)", "[[1, 2], [3, 4]]")),
          arguments -> {
            arguments.count("size", 1);
            arguments.count("step", 1);
            return BoundFunction.of(
                Types.nest(arguments.list("values"), 1),
                (inputs, context) ->
                    SlidingWindows.windows(inputs.list(0), inputs.get(1), inputs.get(2), context));
          });

  private static final UnboundFunction HASH_BUCKET =
      new UnboundFunction(
          "hash_bucket",
          List.of(
              VALUES, Parameter.of(COUNT, "num_buckets"), Parameter.of(COUNT, "offset").optional()),
          """
          Gives each value's bucket in `[0, num_buckets)`, as `tf.strings.to_hash_bucket_fast` does.

          `values` is a string, a binary value or an integer, alone or in arrays of any depth. A string
          is hashed as its bytes, whatever its collation, and an integer as its decimal text. Buckets
          are `bigint`, and NULL elements stay NULL.

          With `offset`, the buckets start there. `offset => 1` keeps 0 free for padding.
          """,
          List.of(
              new Example("hash_bucket(array('Hello', 'TensorFlow', '2.x'), 3)", "[0, 2, 2]"),
              new Example("hash_bucket(array('Hello', 'TensorFlow'), 3, offset => 1)", "[1, 3]"),
              new Example("hash_bucket(-17, 1000) = hash_bucket('-17', 1000)", "true")),
          SequenceFunctions::bindHash);

  static final List<UnboundFunction> ALL =
      List.of(
          PAD_SEQUENCE,
          TRUNCATE_SEQUENCE,
          SEQUENCE_MASK,
          STRIP_PADDING,
          SLIDING_WINDOWS,
          HASH_BUCKET);

  private SequenceFunctions() {}

  private static BoundFunction bindPad(Arguments arguments) {
    int axes = paddedAxes(arguments);
    arguments.list("values", axes);
    Side side = arguments.choice("side", Side.class);
    Keep keep = arguments.choice("keep", Keep.class);
    return BoundFunction.of(
        arguments.fillValue("pad", "values", axes),
        (inputs, context) ->
            Padding.pad(inputs.list(0), inputs.get(1), inputs.get(2), side, keep, context));
  }

  private static int paddedAxes(Arguments arguments) {
    if (!arguments.isList("length")) {
      arguments.count("length");
      return 1;
    }
    int byTypes = Types.depth(arguments.type("values")) - Types.depth(arguments.type("pad"));
    int axes = arguments.knownSize("length").orElse(Math.max(1, byTypes));
    if (axes == 0) {
      throw new WrongCall("length has 0 entries but needs one for each axis");
    }
    arguments.counts("length");
    return axes;
  }

  private static BoundFunction bindStrip(Arguments arguments) {
    arguments.list("values");
    DataType stripped = arguments.fillValue("pad", "values", 1);
    arguments.comparable("values");
    Side side = arguments.choice("side", Side.class);
    return BoundFunction.of(
        stripped, (inputs, context) -> Padding.strip(inputs.list(0), inputs.get(1), side, context));
  }

  private static BoundFunction bindHash(Arguments arguments) {
    DataType type = arguments.type("values");
    DataType leaf = Types.leaf(type);
    if (Types.isUntyped(type)) {
      arguments.cast("values", Types.withLeaf(type, DataTypes.StringType));
    } else if (!(leaf instanceof StringType
        || leaf instanceof BinaryType
        || leaf instanceof NumericType)) {
      throw arguments.wrongType("values", "strings, binary values or integers");
    } else if (!(leaf instanceof DecimalType decimal
        && decimal.precision() - decimal.scale() > Decimal.MAX_LONG_DIGITS())) {
      // A wider decimal, such as an unsigned 64-bit id, may not fit. The kernel spells it out
      // itself.
      arguments.wholeNumbers("values");
    }
    arguments.count("num_buckets", 1);
    if (arguments.isGiven("offset")) {
      arguments.integers("offset", 0);
    }
    arguments.checkConstants(
        given -> Checks.buckets(given[0].longValue(), given[1].longValue()),
        "num_buckets",
        "offset");
    int offset = arguments.input("offset");
    return BoundFunction.of(
        Types.withLeaf(type, DataTypes.LongType),
        (inputs, context) ->
            HashBucket.buckets(inputs.get(0), inputs.get(1), inputs.optional(offset), context));
  }
}
