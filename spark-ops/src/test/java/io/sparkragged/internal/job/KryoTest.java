package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.sparkragged.EmbeddingTable;
import io.sparkragged.IndexedSlices;
import io.sparkragged.Vocabulary;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.udf.ArrowUdf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.IntVector;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.serializer.KryoSerializer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import scala.Option;

/** Every source, job and operation, on a Spark whose Kryo refuses classes that it does not know. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class KryoTest {
  private static final String BASKETS =
      "VALUES (1L, array(0L, 1L), array(1D, 2D)), (2L, array(1L), array(3D, 4D)) t(id, items, v)";

  private static SparkSession spark;

  @TempDir Path folder;

  @BeforeAll
  static void start() {
    restart(strictKryo());
  }

  private static SparkConf strictKryo() {
    return new SparkConf()
        .set("spark.serializer", KryoSerializer.class.getName())
        .set("spark.kryo.registrationRequired", "true");
  }

  /** A JVM has one context. The shared one starts again when the next test asks for it. */
  private static void restart(SparkConf settings) {
    Option<SparkContext> shared = SparkContext$.MODULE$.getActive();
    if (shared.isDefined()) {
      shared.get().stop();
    }
    spark =
        SparkSession.builder()
            .config(settings)
            .master("local[2]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.sql.shuffle.partitions", 2)
            .config("spark.sql.sources.parallelPartitionDiscovery.threshold", 1)
            .getOrCreate();
    assertThat(spark.sparkContext().env().serializer()).isInstanceOf(KryoSerializer.class);
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  @ParameterizedTest
  @ValueSource(strings = {"ragged-parquet", "ragged-arrow", "ragged-tfrecord"})
  void sources(String format) {
    String path = folder + "/out";
    spark.sql(BASKETS).select("id", "items").write().format(format).save(path);

    assertThat(json(spark.read().format(format).option("mergeSchema", true).load(path)))
        .containsExactly("{id:1,items:[0,1]}", "{id:2,items:[1]}");
  }

  @Test
  void functionsAggregatesAndUdfs() {
    ArrowUdf seven =
        ArrowUdf.of(
            "seven",
            "id bigint",
            "int",
            batch -> {
              IntVector result = (IntVector) batch.newResult();
              for (int row = 0; row < batch.rowCount(); row++) {
                result.set(row, 7);
              }
              result.setValueCount(batch.rowCount());
              return result;
            });
    seven.register(spark);
    Dataset<Row> rows = spark.sql(BASKETS).repartition(2).withColumn("n", seven.apply(col("id")));
    String calls = "collect_sequence(pad_sequence(items, 2, n), id) a";

    assertThat(json(rows.selectExpr(calls, "segment_agg(v, 'sum') b")))
        .containsExactly("{a:[[0,1],[1,7]],b:[4.0,6.0]}");
    assertThat(json(rows.selectExpr(calls, "max(id) b"))).containsExactly("{a:[[0,1],[1,7]],b:2}");
  }

  @Test
  void vocabularies() throws IOException {
    Dataset<Row> rows = spark.sql("VALUES (array('a', 'b', 'b')) t(words)").repartition(1);
    Vocabulary.fit(rows, "words").save(spark, folder + "/words");
    Vocabulary words = Vocabulary.load(spark, folder + "/words");

    assertThat(json(words.decode(words.encode(rows, "words", "ids"), "ids", "words")))
        .containsExactly("{words:[a,b,b],ids:[3,2,2]}");
    Dataset<Row> seen = rows.selectExpr("2 AS id");
    Vocabulary more = words.extend(rows, "words");
    assertThat(json(more.sampleNegatives(seen, "id", 1, "id", "out").select("out.ids")))
        .containsExactly("{ids:[3]}");
  }

  @Test
  void embeddingsAndGradients() {
    Dataset<Row> rows = spark.sql(BASKETS);
    EmbeddingTable table =
        EmbeddingTable.of(
            spark.sql("VALUES (0, array(1D, 1D)), (1, array(2D, 2D)) t(id, w)"), "id", "w", 2, 2);
    IndexedSlices gradient = table.bagGradient(rows, "items", Reduction.SUM, "v");
    Dataset<Row> bags =
        table.bag(table.lookup(rows, "items", "each"), "items", Reduction.SUM, "sum");

    assertThat(json(bags.select("each", "sum")))
        .containsExactly(
            "{each:[[1.0,1.0],[2.0,2.0]],sum:[3.0,3.0]}", "{each:[[2.0,2.0]],sum:[2.0,2.0]}");
    assertThat(gradient.norm()).isCloseTo(Math.sqrt(57), within(1e-12));
    assertThat(json(gradient.add(gradient).average(2).clipByNorm(100).toDense()))
        .containsExactly("{index:0,value:[1.0,2.0]}", "{index:1,value:[4.0,6.0]}");
    assertThat(json(table.sgd(gradient, 1).adagrad(gradient, 1, "sum", 0, 0).rows().drop("sum")))
        .containsExactly("{id:0,w:[-1.0,-2.0]}", "{id:1,w:[-3.0,-5.0]}");
  }

  /** Comes last, as it starts Spark again with what a job adds to the settings. */
  @Test
  @Order(Integer.MAX_VALUE)
  void jobs() throws IOException {
    SparkConf settings = strictKryo();
    KryoTypes.registerIn(settings);
    restart(settings);
    Path events =
        Files.writeString(
            folder.resolve("events.csv"), "user,time,item\n1,2024-01-02,b\n1,2024-01-01,a\n");
    Path document =
        Files.writeString(
            folder.resolve("days.json"),
            "[\n" + "{\"day\": \"2024-01-01\", \"n\": \"1\"},\n".repeat(1500) + "{\"n\": \"x\"}]");

    assertThat(
            run(
                    "sequences --key user --order-by time --collect item --fit-vocabulary",
                    "item=" + folder.resolve("items"),
                    "--input",
                    events)
                .table())
        .contains("1|[2, 3]");
    assertThat(
            run(
                    "transform --with",
                    "n=pad_sequence(array(1), if(n = 'x', -1, 1), 0)",
                    "--input",
                    document,
                    "--output",
                    folder.resolve("out.parquet"),
                    "--bad-rows",
                    folder.resolve("bad"))
                .assertSucceeded()
                .lastLine())
        .contains("1,500 rows");
    assertThat(run("describe --input ../examples/baskets.jsonl").assertSucceeded().out())
        .contains("items", "counts");
    assertThat(
            run("aggregate-gradients --input ../examples/gradients.jsonl --indices ids --values gradients")
                .table())
        .contains("7|[9.0, 3.0]");
    assertThat(
            run("pack --input ../examples/baskets.jsonl --columns items --length 5 --seed 1")
                .assertSucceeded()
                .remarks())
        .contains("100.00% full");

    Dataset<Row> types =
        spark.sql(
            "SELECT true a, 1Y b, 1S c, 1F d, 1.5 e, 1e30BD wide, X'00' f, map(1, array(2)) g, now() h,"
                + " localtimestamp() i, INTERVAL 1 DAY j, INTERVAL 1 YEAR k, current_date() l");
    for (String format : List.of("parquet", "orc")) {
      Path input = folder.resolve(format);
      types.write().format(format).save(input.toString());
      assertThat(
              run("transform --select a,g --read-option mergeSchema=true --input", input).table())
          .contains("true|{1 -> [2]}");
    }
  }

  private static Run run(String words, Object... more) {
    List<Object> arguments = new ArrayList<>(List.of(words.split(" ")));
    arguments.addAll(List.of(more));
    return Run.of(spark, arguments.toArray());
  }

  private static List<String> json(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(row -> row.json().replace("\"", "")).sorted().toList();
  }
}
