package io.sparkragged.benchmarks;

import io.sparkragged.EmbeddingTable;
import io.sparkragged.Ragged;
import io.sparkragged.Vocabulary;
import io.sparkragged.kernels.Reduction;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import picocli.CommandLine.Command;

/** Work with a side table. Each run starts from Parquet, so making that table is timed too. */
@Command(name = "side-tables", description = "Times pooling embeddings and fitting a vocabulary.")
final class SideTables extends SparkLevel {
  private static final int IDS = 200_000;
  private static final int WIDTH = 32;

  @Override
  void measureAll(SparkSession spark, Peers peers) {
    Ragged.register(spark);
    measure("bag, broadcast", () -> bag(true, spark, peers));
    measure("bag, joined", () -> bag(false, spark, peers));
    measure("vocabulary, integers", () -> vocabulary("bigint", spark, peers));
    measure("vocabulary, strings", () -> vocabulary("string", spark, peers));
  }

  @Override
  String setting() {
    return "Spark " + org.apache.spark.package$.MODULE$.SPARK_VERSION();
  }

  /** Where the table counts as too large to broadcast, it does so for SQL too. */
  private static List<Contender> bag(boolean broadcast, SparkSession spark, Peers peers) {
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", broadcast ? "10m" : "-1");
    String join = broadcast ? "broadcast" : "shuffle_hash";
    // Multiples of 2⁻²⁰ add up exactly, so the order of adding changes no digest.
    String number = "float(hash(id, i) % 1000000 / 1048576)";
    String vectors =
        table(
            spark,
            "bags/vectors",
            IDS,
            "transform(sequence(1, %d), i -> %s) AS vector".formatted(WIDTH, number));
    String bags =
        table(
            spark,
            "bags/bags",
            100_000,
            "transform(sequence(1, 50), i -> pmod(xxhash64(id, i), %d)) AS ids".formatted(IDS));
    Supplier<Dataset<Row>> ours =
        () ->
            EmbeddingTable.of(
                    spark.read().parquet(vectors).hint("shuffle_hash"), "id", "vector", IDS, WIDTH)
                .bag(spark.read().parquet(bags), "ids", Reduction.MEAN, "result")
                .drop("ids");
    String means =
        IntStream.range(0, WIDTH)
            .mapToObj(i -> "float(avg(vector[" + i + "]))")
            .collect(Collectors.joining(", ", "array(", ") AS result"));
    Supplier<Dataset<Row>> sql =
        () -> {
          Dataset<Row> table = spark.read().parquet(vectors).toDF("item", "vector");
          return spark
              .read()
              .parquet(bags)
              .selectExpr("id", "explode(ids) AS item")
              .join(table.hint(join), "item")
              .groupBy("id")
              .agg(functions.expr(means));
        };
    List<Contender> contenders = new ArrayList<>();
    contenders.add(job(Contender.LIBRARY, "bag", ours, "ragged-parquet", spark));
    contenders.add(job(Contender.BUILT_IN, "explode, join, avg", sql, "parquet", spark));
    String folder = Inputs.CACHE.resolve("bags").toString();
    for (Contender peer :
        peers.contenders(new Worker.Task("bag", folder, Output.FOLDER, 0), Peer.DUCKDB)) {
      contenders.add(new JobContender(peer.tool(), peer.spelling(), peer::time, spark));
    }
    return contenders;
  }

  /** Each contender ends with all values in the order of their ids, in its own memory. */
  private static List<Contender> vocabulary(String type, SparkSession spark, Peers peers) {
    // A uniform exponent gives each rank a share in proportion to its inverse, as in Zipf's law.
    String rank = "bigint(pow(%d, pmod(xxhash64(id, i), 1000000007) / 1000000007))".formatted(IDS);
    String input =
        table(
            spark,
            "zipf-" + type,
            300_000,
            "transform(sequence(1, 50), i -> %s(%s * 7919)) AS items".formatted(type, rank));
    List<Contender> contenders = new ArrayList<>();
    contenders.add(
        new Values(
            Contender.LIBRARY,
            "Vocabulary.fit",
            () -> Vocabulary.fit(spark.read().parquet(input), "items").values()));
    contenders.add(
        new Values(
            Contender.BUILT_IN,
            "explode, count, order",
            () ->
                spark
                    .read()
                    .parquet(input)
                    .selectExpr("explode(items) AS item")
                    .groupBy("item")
                    .count()
                    .orderBy(functions.desc("count"), functions.asc("item"))
                    .select("item")
                    .collectAsList()
                    .stream()
                    .map(row -> row.get(0))
                    .toList()));
    contenders.addAll(
        peers.contenders(new Worker.Task("vocabulary", input, Output.FOLDER, 0), Peer.DUCKDB));
    return contenders;
  }

  private record Values(String tool, String spelling, Supplier<List<Object>> fit)
      implements Contender {
    @Override
    public String digest() {
      CRC32 sum = new CRC32();
      fit.get().forEach(value -> sum.update((value + "\n").getBytes(StandardCharsets.UTF_8)));
      return Long.toString(sum.getValue());
    }

    @Override
    public double time() {
      return Contender.millisecondsOf(() -> Objects.requireNonNull(fit.get()));
    }
  }

  private static String table(SparkSession spark, String name, long rows, String column) {
    return Inputs.cached(
        name, () -> spark.range(0, rows, 1, Inputs.FILES).selectExpr("id", column).write());
  }

  private static Contender job(
      String tool,
      String spelling,
      Supplier<Dataset<Row>> query,
      String format,
      SparkSession spark) {
    Runnable job = () -> query.get().write().format(format).mode("append").save(Output.FOLDER);
    return new JobContender(tool, spelling, () -> Contender.millisecondsOf(job), spark);
  }
}
