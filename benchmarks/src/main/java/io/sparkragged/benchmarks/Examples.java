package io.sparkragged.benchmarks;

import io.sparkragged.Ragged;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import picocli.CommandLine.Command;

/** Queries that make training examples from lists in Parquet, and discard them. */
@Command(name = "examples", description = "Times next-item examples, chunks and negatives.")
final class Examples extends SparkLevel {
  private static final int IDS = 1_000_000;
  private static final int TOKENS = 50_000;

  @Override
  void measureAll(SparkSession spark, Peers peers) {
    Ragged.register(spark);
    measure("next-item examples", () -> examples(spark));
    measure("next-item examples, baskets", () -> examplesOfBaskets(spark));
    measure("chunks", () -> chunks(spark));
    measure("5 negatives", () -> negatives(5, spark));
    measure("100 negatives", () -> negatives(100, spark));
  }

  private List<Contender> examples(SparkSession spark) {
    Dataset<Row> lists = lists(spark);
    return List.of(
        exploded(
            Contender.LIBRARY,
            "next_item_examples",
            lists.selectExpr("id", "inline(next_item_examples(items, 50))")),
        exploded(
            Contender.BUILT_IN,
            "posexplode, slice",
            lists
                .selectExpr("id", "items", "posexplode(items) AS (i, target)")
                .where("i > 0")
                .selectExpr(
                    "id",
                    "bigint(i) AS position",
                    "slice(items, greatest(i - 49, 1), least(i, 50)) AS history",
                    "target")));
  }

  /** Events come in baskets of three, which share a time. */
  private List<Contender> examplesOfBaskets(SparkSession spark) {
    String path =
        Inputs.cached(
            "baskets-" + shapeRows,
            () ->
                lists(spark)
                    .selectExpr(
                        "id",
                        "items",
                        "transform(items, (x, i) -> 1700000000 + id + i DIV 3 * 86400) AS times")
                    .write());
    Dataset<Row> lists = spark.read().parquet(path);
    return List.of(
        exploded(
            Contender.LIBRARY,
            "next_item_examples",
            lists.selectExpr("id", "inline(next_item_examples(items, 50, times => times))")),
        exploded(
            Contender.BUILT_IN,
            "posexplode, array_position, slice",
            lists
                .selectExpr("*", "posexplode(items) AS (i, target)")
                .selectExpr("*", "int(array_position(times, times[i])) - 1 AS n")
                .where("n > 0")
                .selectExpr(
                    "id",
                    "bigint(i) AS position",
                    "slice(items, greatest(n - 49, 1), least(n, 50)) AS history",
                    "target")));
  }

  private List<Contender> chunks(SparkSession spark) {
    spark
        .udf()
        .register(
            "random_tokens",
            (UDF1<Long, int[]>) Examples::tokens,
            DataTypes.createArrayType(DataTypes.IntegerType));
    long count = shapeRows / 5;
    String path =
        Inputs.cached(
            "documents-" + count,
            () ->
                spark
                    .range(0, count, 1, Inputs.FILES)
                    .selectExpr("id", "random_tokens(id) AS tokens")
                    .write());
    Dataset<Row> documents = spark.read().parquet(path);
    String starts = "sequence(1, greatest(size(tokens) - 128, 1), 384)";
    return List.of(
        exploded(
            Contender.LIBRARY,
            "chunk_sequence",
            documents.selectExpr("id", "posexplode(chunk_sequence(tokens, 512, 128))")),
        exploded(
            Contender.BUILT_IN,
            "posexplode, slice",
            documents
                .selectExpr("*", "posexplode(" + starts + ")")
                .selectExpr("id", "pos", "slice(tokens, col, 512) AS col")),
        exploded(
            Contender.BUILT_IN,
            "transform, posexplode",
            documents.selectExpr(
                "id", "posexplode(transform(" + starts + ", i -> slice(tokens, i, 512)))")));
  }

  /** SQL draws a few ids more than it needs, which almost always leaves enough. */
  private List<Contender> negatives(int count, SparkSession spark) {
    // Many draws make a method that is too large for the JIT, unless Spark gives up on fusing it.
    spark.conf().set("spark.sql.codegen.hugeMethodLimit", 8000);
    Dataset<Row> lists = lists(spark).selectExpr("items", "xxhash64(id) AS seed");
    int draws = count + 3;
    String written =
        IntStream.rangeClosed(1, draws)
            .mapToObj(i -> "pmod(xxhash64(seed, %d), %d)".formatted(i, IDS))
            .collect(Collectors.joining(", ", "array(", ")"));
    String looped =
        "transform(sequence(1, %d), i -> pmod(xxhash64(seed, i), %d))".formatted(draws, IDS);
    String kept = "slice(array_except(%s, items), 1, " + count + ")";
    return List.of(
        drawn(
            Contender.LIBRARY,
            "sample_negatives",
            lists,
            "sample_negatives(items, %d, 0, %d, seed)".formatted(count, IDS)),
        drawn(Contender.BUILT_IN, "array, array_except", lists, kept.formatted(written)),
        drawn(Contender.BUILT_IN, "transform, array_except", lists, kept.formatted(looped)));
  }

  private Dataset<Row> lists(SparkSession spark) {
    return spark
        .read()
        .parquet(new Inputs(spark).lists(Shape.STANDARD, shapeRows))
        .select("id", "items");
  }

  private static Contender exploded(String tool, String spelling, Dataset<Row> query) {
    Dataset<Row> named = query.withColumnRenamed(query.columns()[2], "result");
    return new QueryContender(tool, spelling, query, () -> Digests.of(named));
  }

  /** The draws differ, so the digest is what their law says of them. */
  private static Contender drawn(String tool, String spelling, Dataset<Row> lists, String call) {
    Supplier<String> law =
        () ->
            lists
                .selectExpr("items", call + " AS ids")
                .coalesce(Integer.MAX_VALUE)
                .selectExpr(
                    "sum(size(ids))",
                    "sum(size(array_except(ids, items)))",
                    "min(array_min(ids)) >= 0 AND max(array_max(ids)) < " + IDS,
                    "round(avg(ids[0]) / " + IDS + ", 2)")
                .first()
                .toString();
    return new QueryContender(tool, spelling, lists.selectExpr(call), law);
  }

  /** A document of a log-normal length, 700 in the median, whose tokens follow Zipf's law. */
  private static int[] tokens(long id) {
    SplittableRandom random = new SplittableRandom(id);
    int[] tokens = new int[1 + (int) (700 * Math.exp(random.nextGaussian()))];
    Arrays.setAll(tokens, i -> (int) Math.pow(TOKENS, random.nextDouble()));
    return tokens;
  }
}
