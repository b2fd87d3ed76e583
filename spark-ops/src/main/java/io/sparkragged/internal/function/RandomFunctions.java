package io.sparkragged.internal.function;

import static io.sparkragged.udf.internal.function.Parameter.Kind.COUNT;
import static io.sparkragged.udf.internal.function.Parameter.Kind.FACTOR;
import static io.sparkragged.udf.internal.function.Parameter.Kind.FILL_VALUE;
import static io.sparkragged.udf.internal.function.Parameter.column;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.Distribution;
import io.sparkragged.kernels.RandomMask;
import io.sparkragged.kernels.SampleNegatives;
import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.udf.internal.function.Arguments;
import io.sparkragged.udf.internal.function.BoundFunction;
import io.sparkragged.udf.internal.function.Parameter;
import io.sparkragged.udf.internal.function.UnboundFunction;
import io.sparkragged.udf.internal.function.UnboundFunction.Example;
import io.sparkragged.udf.internal.function.WrongCall;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Defines the functions that draw at random, from a seed. */
final class RandomFunctions {
  private static final Parameter SEED = column("seed");

  private static final UnboundFunction SAMPLE_NEGATIVES =
      new UnboundFunction(
          "sample_negatives",
          List.of(
              column("exclude"),
              Parameter.of(COUNT, "count"),
              Parameter.of(COUNT, "low"),
              Parameter.of(COUNT, "high"),
              SEED,
              Parameter.option("distribution", Distribution.UNIFORM)),
          """
          Draws `count` distinct ids from `[low, high)` that are not in `exclude`.

          The ids are `bigint`, in the order of their drawing from the [`seed`](rules.md#seeds). Each
          is drawn from those that are left: by `'uniform'` all alike, and by `'log_uniform'` `low + k`
          in proportion to log((k + 2) / (k + 1)), which suits ids that are numbered by frequency.

          NULLs and ids out of range in `exclude` are ignored, and so are its order and its repeats.
          Too few ids left is an error. The cost follows `count` and `exclude`, not the range.
          """,
          List.of(
              new Example("sample_negatives(array(3, 5), 3, 2, 7, 1)", "[6, 4, 2]"),
              new Example(
                  "sample_negatives(array(3, 5), 4, 2, 100000, 1, 'log_uniform')",
                  "[7147, 92021, 176, 16878]")),
          RandomFunctions::bindNegatives);

  private static final UnboundFunction RANDOM_MASK =
      new UnboundFunction(
          "random_mask",
          List.of(
              column("values"),
              Parameter.of(FACTOR, "rate"),
              Parameter.of(FILL_VALUE, "mask"),
              SEED,
              column("skip").optional(),
              Parameter.of(FILL_VALUE, "ignore").optional(),
              Parameter.of(FACTOR, "keep_rate").optional(),
              Parameter.of(FACTOR, "random_rate").optional(),
              Parameter.of(COUNT, "low").optional(),
              Parameter.of(COUNT, "high").optional()),
          """
          Hides a share of a list's entries behind `mask`, for a model to guess.

          Of the n entries that are not NULL and not in the array `skip`, max(1, round(n * `rate`)) are
          drawn from the [`seed`](rules.md#seeds), or none if n or `rate` is 0. The product is a
          double, and a half rounds up. The
          result is a `struct<values, positions array<bigint>, labels>`: the list with `mask` in their
          places, those places in ascending order, and what stood there. With `ignore`, `labels` is as
          long as `values`, and holds that value everywhere else.

          `mask`, `ignore` and the entries of `skip` are [fill values](rules.md#fill-values). `skip` is
          compared as in `strip_padding`.

          A drawn entry stays as it is with the chance `keep_rate`. In a list of integers, it becomes
          an id from `[low, high)` with the chance `random_rate`. Either way it has a position and a
          label. BERT sets both to 0.1. Rates lie from 0 to 1, and so does the sum of these two.
          """,
          List.of(
              new Example(
                  "random_mask(array(5, 6, 7, 8), 0.5, 0, 1)", "{[0, 6, 0, 8], [0, 2], [5, 7]}"),
              new Example(
                  "random_mask(array(1, 6, 7, 2), 0.15, 0, 1, skip => array(1, 2), ignore => -100)",
                  "{[1, 6, 0, 2], [2], [-100, -100, 7, -100]}")),
          RandomFunctions::bindMask);

  static final List<UnboundFunction> ALL = List.of(SAMPLE_NEGATIVES, RANDOM_MASK);

  private RandomFunctions() {}

  private static BoundFunction bindNegatives(Arguments arguments) {
    arguments.integers("exclude", 1);
    arguments.count("count");
    List.of("low", "high", "seed").forEach(name -> arguments.integers(name, 0));
    arguments.checkConstants(
        given -> Checks.enoughIds(0, given[0].longValue(), given[1].longValue(), 0), "low", "high");
    arguments.checkConstants(
        given ->
            Checks.enoughIds(given[0].longValue(), given[1].longValue(), given[2].longValue(), 0),
        "count",
        "low",
        "high");
    Distribution distribution = arguments.choice("distribution", Distribution.class);
    return BoundFunction.of(
        Types.nest(DataTypes.LongType, 1),
        (inputs, context) ->
            SampleNegatives.sample(
                inputs.list(0),
                inputs.get(1),
                inputs.get(2),
                inputs.get(3),
                inputs.get(4),
                distribution,
                context));
  }

  private static BoundFunction bindMask(Arguments arguments) {
    if (arguments.isGiven("random_rate")) {
      arguments.wholeNumbers("values");
    }
    DataType values = takeEntries(arguments);
    arguments.integers("seed", 0);
    for (String name : List.of("rate", "keep_rate", "random_rate")) {
      if (arguments.isGiven(name)) {
        arguments.numbersExactly(name, 0);
        arguments.checkConstants(given -> Checks.share(name, given[0].doubleValue()), name);
      }
    }
    if (Stream.of("random_rate", "low", "high").anyMatch(arguments::isGiven)) {
      takeRandomIds(arguments, Types.descend(values, 1));
    }
    int skip = arguments.input("skip");
    int ignore = arguments.input("ignore");
    int keepRate = arguments.input("keep_rate");
    int randomRate = arguments.input("random_rate");
    return BoundFunction.of(
        Types.struct(
            List.of("values", "positions", "labels"),
            values,
            Types.nest(DataTypes.LongType, 1),
            values),
        (inputs, context) -> {
          RandomMask.RandomIds ids =
              randomRate < 0
                  ? null
                  : new RandomMask.RandomIds(
                      inputs.get(randomRate),
                      inputs.get(randomRate + 1),
                      inputs.get(randomRate + 2));
          RandomMask.Options options =
              new RandomMask.Options(
                  (ListVector) inputs.optional(skip),
                  inputs.optional(ignore),
                  inputs.optional(keepRate),
                  ids);
          return RandomMask.mask(
              inputs.list(0), inputs.get(1), inputs.get(2), inputs.get(3), options, context);
        });
  }

  /** Gives the values and all that stands among them one type, and returns that of the values. */
  private static DataType takeEntries(Arguments arguments) {
    arguments.list("values");
    // Untyped values take the type of the first, so one that has a type goes first.
    Stream.of("mask", "ignore", "skip")
        .filter(arguments::isGiven)
        .sorted(Comparator.comparing(name -> Types.isUntyped(arguments.type(name))))
        .forEachOrdered(name -> arguments.fillValue(name, "values", name.equals("skip") ? 0 : 1));
    if (arguments.isGiven("skip")) {
      arguments.comparable("values");
    }
    return arguments.type("values").asNullable();
  }

  private static void takeRandomIds(Arguments arguments, DataType entry) {
    if (!Stream.of("random_rate", "low", "high").allMatch(arguments::isGiven)) {
      throw new WrongCall("give all of random_rate, low and high, or none");
    } else if (!Types.isInteger(entry)) {
      throw arguments.wrongType("values", "an array of integers, to take random ids");
    }
    arguments.integers("low", 0);
    arguments.integers("high", 0);
    arguments.checkConstants(
        given -> Checks.idsFit(given[0].longValue(), given[1].longValue(), entry.defaultSize()),
        "low",
        "high");
    arguments.checkConstants(
        given ->
            Checks.share(
                "keep_rate + random_rate", given[0].doubleValue() + given[1].doubleValue()),
        "keep_rate",
        "random_rate");
  }
}
