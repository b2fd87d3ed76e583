package io.sparkragged.frame;

import static io.sparkragged.frame.Frames.assertFails;
import static io.sparkragged.frame.Frames.assertRefused;
import static io.sparkragged.frame.Frames.numbers;
import static io.sparkragged.frame.Frames.sorted;
import static io.sparkragged.kernels.Reduction.MEAN;
import static io.sparkragged.kernels.Reduction.SUM;
import static io.sparkragged.testkit.DataFrameAssert.assertThatDataFrame;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.sparkragged.EmbeddingTable;
import io.sparkragged.IndexedSlices;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.support.Plans;
import io.sparkragged.support.Results;
import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.LongAccumulator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(LocalSpark.class)
class EmbeddingTableTest {
  private static final String VECTORS =
      "(0, array(1f, 2f)), (1, array(4f, 8f)), (5, array(-1f, 0f))";
  private static final AtomicInteger READINGS = new AtomicInteger();

  private SparkSession spark;

  @BeforeEach
  void keep(SparkSession spark) {
    this.spark = spark;
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void broadcastAndJoinedTablesGiveTheSameResults(boolean broadcast) {
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", broadcast ? "10m" : "-1");
    Dataset<Row> rows =
        sql(
            "(1, array(5, 0, 1, 0), array(2, 1, 0, 1)), (1, array(5, 0, 1, 0), array(2, 1, 0, 1)),"
                + " (2, array(), array()), (3, NULL, NULL), (4, array(0, 1), array(1, -1)),"
                + " (5, array(0, 1), array(1, 3)) AS t(n, ids, w)");
    Dataset<Row> looked = table(VECTORS).lookup(rows, "ids", "out").select("n", "out");
    Dataset<Row> pooled = table(VECTORS).bag(rows, "ids", "w", MEAN, "out").select("n", "out");

    assertThat(Results.of(looked))
        .containsExactlyInAnyOrder(
            "1, [[-1.0, 0.0], [1.0, 2.0], [4.0, 8.0], [1.0, 2.0]]",
            "1, [[-1.0, 0.0], [1.0, 2.0], [4.0, 8.0], [1.0, 2.0]]",
            "2, []",
            "3, NULL",
            "4, [[1.0, 2.0], [4.0, 8.0]]",
            "5, [[1.0, 2.0], [4.0, 8.0]]");
    assertThat(Results.of(pooled))
        .containsExactlyInAnyOrder(
            "1, [0.0, 1.0]",
            "1, [0.0, 1.0]",
            "2, [0.0, 0.0]",
            "3, [0.0, 0.0]",
            "4, [0.0, 0.0]",
            "5, [3.25, 6.5]");
    for (Dataset<Row> query : List.of(looked, pooled)) {
      assertThat(joins(query)).isNotEqualTo(broadcast);
    }
  }

  @ParameterizedTest
  @CsvSource({"float,SUM,", "int,SQRT_N,", "double,MEAN,w", "'decimal(9,2)',SQRT_N,w"})
  void theKernelEqualsTheJoinAndKeepsTheOrder(String type, Reduction combiner, String weights) {
    spark.conf().set("spark.sql.codegen.wholeStage", false);
    Dataset<Row> vectors =
        spark
            .range(20)
            .selectExpr("3 * id AS id", "CAST(array(9 * sin(id), id) AS array<" + type + ">) AS v");
    Dataset<Row> rows =
        spark
            .range(200)
            .selectExpr(
                "id",
                "transform(array_repeat(id, int(id % 5)), (n, i) -> 3 * pmod(hash(n, i), 20)) AS ids",
                "transform(ids, (n, i) -> CAST(hash(id, i, 1) % 3 AS " + type + ")) AS w");
    List<Dataset<Row>> results =
        onBothPaths(vectors, 60)
            .map(table -> table.lookup(table.bag(rows, "ids", weights, combiner, "b"), "ids", "l"))
            .toList();

    assertThat(results.get(0).schema()).isEqualTo(results.get(1).schema());
    assertThat(Plans.names(Plans.of(results.get(0)))).noneMatch(name -> name.contains("Exchange"));
    assertThat(results.get(0).collectAsList()).extracting(row -> row.getLong(0)).isSorted();
    assertThatDataFrame(results.get(0)).within(1e-6).isEqualTo(results.get(1).orderBy("id"));
  }

  @Test
  void aSmallTableIsReadOnceAndItsCallsStayApart() {
    LongAccumulator readings = spark.sparkContext().longAccumulator();
    UDF0<Float> one =
        () -> {
          readings.add(1);
          return 1f;
        };
    spark.udf().register("one", udf(one, DataTypes.FloatType).asNondeterministic());
    EmbeddingTable table =
        EmbeddingTable.of(spark.range(1).selectExpr("id", "array(one()) AS v"), "id", "v", 1, 1);
    Dataset<Row> rows = spark.range(1).selectExpr("array(id, id) AS ids");
    rows = table.bag(table.bag(rows, "ids", SUM, "sum"), "ids", MEAN, "mean");
    rows = table("(0, array(3f, 4f))").bag(table.lookup(rows, "ids", "all"), "ids", SUM, "other");

    assertThat(Results.of(rows))
        .containsExactly("[0, 0], [2.0], [1.0], [[1.0], [1.0]], [6.0, 8.0]");
    assertThat(readings.value()).isEqualTo(1);
  }

  @Test
  void theRowsDecideWhetherATableIsSmallAndNotItsHeight() {
    spark.conf().set("spark.ragged.maxBroadcastBytes", "4k");
    Dataset<Row> rows = sql("(array(0)) AS t(ids)");
    for (int count : List.of(0, 15, 16)) {
      // Each row takes 264 bytes, of which Spark's estimate knows nothing.
      Dataset<Row> vectors = spark.range(count).selectExpr("id", "array_repeat(1f, 58) AS v");
      EmbeddingTable table = EmbeddingTable.of(vectors, "id", "v", Long.MAX_VALUE, 58);
      assertThat(joins(table.bag(rows, "ids", SUM, "out"))).isEqualTo(count == 16);
    }
  }

  @Test
  void aSmallTableMayLieInOneOfManyPartitions() {
    spark.conf().set("spark.ragged.maxBroadcastBytes", 400);
    Dataset<Row> rows = sql("(array(0, 9)) AS t(ids)");
    for (int count : List.of(10, 11)) {
      Dataset<Row> vectors =
          spark.range(0, 80, 1, 5).where("id < " + count).selectExpr("id", "array(id) AS v");
      Dataset<Row> pooled =
          EmbeddingTable.of(vectors, "id", "v", 10, 1).bag(rows, "ids", SUM, "out");

      assertThat(joins(pooled)).isEqualTo(count == 11);
      assertThat(Results.of(pooled)).containsExactly("[0, 9], [9.0]");
    }
  }

  @Test
  void severalBagsAtOnceOrInAChainKeepThePlanSmall() {
    spark.conf().set("spark.sql.codegen.wholeStage", false);
    Dataset<Row> rows = sql("(array(0, 1), array(5), array(1, 2), array(3)) AS t(a, b, wa, wb)");
    for (EmbeddingTable table : onBothPaths(table(VECTORS).rows(), 6).toList()) {
      Dataset<Row> both =
          table.bag(rows, List.of("a", "b"), List.of("wa", "wb"), SUM, List.of("x", "y"));
      assertThat(Results.of(both.select("x", "y"))).containsExactly("[9.0, 18.0], [-3.0, 0.0]");

      Dataset<Row> chain = rows;
      for (int call = 0; call < 10; call++) {
        chain = table.bag(chain, "a", SUM, "out" + call);
        assertThat(chain.queryExecution().analyzed().collectLeaves().size()).isLessThan(10);
      }
      assertThat(Results.of(chain.select("out0", "out9")))
          .containsExactly("[5.0, 10.0], [5.0, 10.0]");
      assertRefused(
          () -> table.bag(rows, List.of("a", "b"), SUM, List.of("x")), "one output", "[a, b]");
      assertRefused(
          () -> table.bag(rows, List.of("a", "b"), SUM, List.of("x", "X")), "two outputs");
    }
  }

  @Test
  void aTrainingStepRunsFewJobs() throws TimeoutException {
    spark.conf().set("spark.sql.adaptive.enabled", true);
    Dataset<Row> rows = spark.range(2).selectExpr("array(id, 5) AS ids");
    EmbeddingTable table = table(VECTORS).sgd(gradient("(0, array(1f, 1f))"), 1);

    spark.sparkContext().addJobTag("step");
    try {
      IndexedSlices gradient =
          table.bagGradient(table.bag(rows, "ids", MEAN, "g"), "ids", MEAN, "g");
      table.adagrad(gradient.clipByNorm(1), 0.1, "a", 0, 0);
    } finally {
      spark.sparkContext().removeJobTag("step");
    }

    spark.sparkContext().listenerBus().waitUntilEmpty();
    assertThat(spark.sparkContext().statusTracker().getJobIdsForTag("step")).hasSizeBetween(1, 6);
  }

  /** A bag is linear in the table, so ⟨bag(table), g⟩ must equal ⟨table, bagGradient(g)⟩. */
  @ParameterizedTest
  @CsvSource({"SUM,", "MEAN,", "SQRT_N,", "SUM,w", "MEAN,w", "SQRT_N,w"})
  void theGradientIsTheAdjointOfTheBag(Reduction combiner, String weights) {
    // Without ANSI mode, Spark 3.5's default, the size of NULL is -1 and a division by 0 is NULL.
    spark.conf().set("spark.sql.ansi.enabled", combiner == MEAN);
    spark.conf().set("spark.sql.codegen.wholeStage", false);
    Dataset<Row> vectors = spark.range(20).selectExpr("id", "array(sin(id), cos(3 * id)) AS v");
    Dataset<Row> rows =
        spark
            .range(200)
            .selectExpr(
                "transform(array_repeat(id, int(id % 5)), (n, i) -> pmod(hash(n, i), 20)) AS ids",
                "transform(ids, (n, i) -> hash(id, i, 1) % 3) AS w",
                "IF(id = 7, NULL, array(cos(id), sin(2 * id))) AS g");
    EmbeddingTable table = EmbeddingTable.of(vectors, "id", "v", 20, 2);
    Dataset<Row> gradient = table.bagGradient(rows, "ids", weights, combiner, "g").rows();

    double forward = dot(table.bag(rows, "ids", weights, combiner, "out").select("out", "g"));
    double backward =
        dot(
            gradient
                .join(vectors, gradient.col("index").equalTo(vectors.col("id")))
                .select("value", "v"));

    assertThat(backward).isNotZero().isCloseTo(forward, within(1e-10));
  }

  @ParameterizedTest
  @ValueSource(strings = {"1m", "1"})
  void weightedSumsAreRoundedOnce(String maxBroadcastBytes) {
    spark.conf().set("spark.ragged.maxBroadcastBytes", maxBroadcastBytes);
    EmbeddingTable table = table("(0, array(4097f, 0f)), (1, array(16785408f, 0f))");
    Dataset<Row> rows = sql("(array(0, 1), array(4097f, -1f)) AS t(ids, w)");
    Dataset<Row> gradients =
        sql(
            "(array(0), array(4097f), array(4097f, 0f)), (array(0), array(-1f), array(16785408f, 0f))"
                + " AS t(ids, w, g)");

    assertThat(sorted(table.bag(rows, "ids", "w", SUM, "out").select("out")))
        .containsExactly("[1.0, 0.0]");
    assertThat(sorted(table.bagGradient(gradients, "ids", "w", SUM, "g")))
        .containsExactly("0, [1.0, 0.0]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1m", "1"})
  void otherColumnsPassThroughWhateverTheirNamesAndTypes(String maxBroadcastBytes) {
    spark.conf().set("spark.ragged.maxBroadcastBytes", maxBroadcastBytes);
    Dataset<Row> vectors =
        sql("(0, array(1f), map(1, 2), 'x'), (1, array(2f), NULL, 'y')")
            .toDF("index", "a.b `c`", "row", "id");
    Dataset<Row> rows =
        sql("(array(1, 1), map('k', 1), 7, 8, array(1f))")
            .toDF("my.`ids`", "key", "row", "row", "value");
    EmbeddingTable table = EmbeddingTable.of(vectors, "INDEX", "A.b `c`", 2, 1);

    Dataset<Row> pooled = table.bag(rows, "my.`ids`", "my.`ids`", SUM, "the.result");
    IndexedSlices gradient = table.bagGradient(pooled, "my.`ids`", SUM, "value");
    Dataset<Row> next = table.adagrad(gradient, 1, "s.`q`", 0, 0).rows();

    assertThat(pooled.columns())
        .containsExactly("my.`ids`", "key", "row", "row", "value", "the.result");
    assertThat(Results.of(pooled)).containsExactly("[1, 1], ['k' -> 1], 7, 8, [1.0], [4.0]");
    assertThat(next.columns()).containsExactly("index", "a.b `c`", "row", "id", "s.`q`");
    assertThat(sorted(next))
        .containsExactly("0, [1.0], [1 -> 2], 'x', NULL", "1, [1.0], NULL, 'y', [4.0]");
  }

  @Test
  void adagradAddsRepeatsFirstAndKeepsItsAccumulator() {
    IndexedSlices gradient = gradient("(1, array(1f, 0f)), (1, array(2f, 0f))");

    EmbeddingTable next =
        table(VECTORS)
            .adagrad(gradient, 2, "a", 0, 0)
            .adagrad(gradient("(1, array(4f, 0f))"), 5, "a", 0, 3);

    assertThat(sorted(next.rows()))
        .containsExactly(
            "0, [1.0, 2.0], NULL", "1, [-0.5, 8.0], [25.0, 0.0]", "5, [-1.0, 0.0], NULL");
  }

  @Test
  void aStepUsesTheCheckpointDirectory(@TempDir Path folder) throws IOException {
    spark.sparkContext().setCheckpointDir(folder.toString());
    try {
      EmbeddingTable next =
          table(VECTORS).sgd(gradient("(5, array(2f, 4f)), (5, array(2f, 0f))"), 0.5);

      assertThat(sorted(next.rows()))
          .containsExactly("0, [1.0, 2.0]", "1, [4.0, 8.0]", "5, [-3.0, -2.0]");
      try (Stream<Path> files = Files.walk(folder)) {
        assertThat(files).anyMatch(file -> file.endsWith("part-00000"));
      }
    } finally {
      spark.sparkContext().setCheckpointDir(null);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          (0, array(1f, 2f))                     | the table has no id 3
          (3, array(1f, 2f)), (3, array(1f, 2f)) | the table has 2 rows with id 3
          (0, array(1f, 2f)), (3, NULL)          | the 'v' of id 3 is NULL
          (3, array(0f, NULL))                   | the 'v' of id 3 holds a NULL
          (3, array(1f))                         | the 'v' of id 3 has 1 numbers, but the width is 2
          """)
  void aBadTableRowFailsAllThatTouchIt(String vectors, String message) {
    Dataset<Row> rows = sql("(array(3), array(0)) AS t(ids, w)");
    String whole = "EmbeddingTable: " + message;
    for (EmbeddingTable table : onBothPaths(sql(vectors + " AS t(id, v)"), 6).toList()) {
      assertFails(() -> Results.of(table.lookup(rows, "ids", "out")), whole);
      assertFails(() -> Results.of(table.bag(rows, "ids", "w", MEAN, "out")), whole);
    }
    assertFails(() -> table(vectors).sgd(gradient("(3, array(1f, 1f))"), 1), whole);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          array(0, NULL), array(1, 1) | an id is NULL
          array(-1), array(1)         | id -1 is outside [0, 6)
          array(0, 1), array(1)       | 'ids' has 2 entries but 'w' has 1
          NULL, array(1)              | 'ids' has 0 entries but 'w' has 1
          array(0, 1), array(1, NULL) | the weight of id 1 is NULL
          """)
  void aBadBagFailsBothPasses(String bag, String message) {
    Dataset<Row> rows =
        sql("(array(0), array(1), array(1f, 1f)), (" + bag + ", array(1f, 1f)) AS t(ids, w, g)");

    for (EmbeddingTable table : onBothPaths(table(VECTORS).rows(), 6).toList()) {
      assertFails(() -> Results.of(table.bag(rows, "ids", "w", MEAN, "out")), message);
    }
    assertFails(() -> sorted(table(VECTORS).bagGradient(rows, "ids", "w", MEAN, "g")), message);
  }

  @Test
  void nothingIsPaddedWithNulls() {
    IndexedSlices gradient = gradient("(0, array(1f, 1f))");
    Dataset<Row> shortAccumulator = sql("(0, array(1f, 1f), array(1f)) AS t(id, v, a)");
    Dataset<Row> shortGradient = sql("(array(0), array(1f)) AS t(ids, g)");

    assertFails(() -> table("(0, array(1f, NULL))").sgd(gradient, 1), "'v' of id 0 holds a NULL");
    assertFails(
        () -> EmbeddingTable.of(shortAccumulator, "id", "v", 6, 2).adagrad(gradient, 1, "a", 0, 0),
        "'a' of id 0 has 1 numbers");
    assertFails(
        () -> sorted(table(VECTORS).bagGradient(shortGradient, "ids", SUM, "g")),
        "size 1",
        "[6, 2]");
  }

  @Test
  void rowsThatChangeBetweenTheJoinsReadingsFail() {
    spark.conf().set("spark.ragged.maxBroadcastBytes", 1);
    UDF0<Integer> next = () -> READINGS.getAndIncrement() % 2;
    spark.udf().register("next", udf(next, DataTypes.IntegerType).asNondeterministic());
    Dataset<Row> rows = spark.range(1).selectExpr("array(next()) AS ids");

    assertFails(() -> Results.of(table(VECTORS).bag(rows, "ids", SUM, "out")), "changed between");
  }

  @Test
  void wrongArgumentsAreRefusedAtOnce() {
    EmbeddingTable table = table(VECTORS);
    Dataset<Row> rows = sql("(array(0), 1) AS t(ids, n)");
    IndexedSlices gradient = gradient("(0, array(1f, 1f))");

    assertRefused(() -> table.bag(rows, "n", SUM, "out"), "'n'", "arrays of integers");
    assertRefused(() -> table.bag(rows, "ids", "n", SUM, "out"), "'n'", "numbers or booleans");
    assertRefused(() -> table.lookup(sql("('x') AS t(v)"), "v", "out"), "'v'", "integers");
    assertRefused(() -> table.lookup(rows, "ids", "N"), "already", "'N'");
    assertRefused(() -> table.bag(rows, "ids", Reduction.MAX, "out"), "combiner", "max");
    assertRefused(() -> table.sgd(gradient, -1), "learningRate", "-1");
    assertRefused(() -> table.sgd(IndexedSlices.of(rows, "n", "ids", 6, 1), 1), "[6, 2]", "[6, 1]");
    assertRefused(() -> table.adagrad(gradient, 1, "V", 0, 0), "'v'", "accumulator");
  }

  @Test
  void aStepPutsOnlyFiniteNumbersIntoTheTable() {
    EmbeddingTable table = table(VECTORS).sgd(gradient("(0, array(1f, 1f))"), 1);
    IndexedSlices nan = gradient("(0, array(1f, 1f)), (5, array(1f, float('NaN')))");
    IndexedSlices large = gradient("(1, array(0f, 1e30f))");

    assertFails(() -> table.sgd(nan.clipByNorm(1), 0), "the gradient of id 5 holds NaN");
    assertFails(
        () -> table.adagrad(gradient("(1, array(float('-inf'), 0f))"), 1, "a", 0, 0),
        "the gradient of id 1 holds -Infinity");
    assertFails(() -> table.sgd(large, 1e10), "would leave -Infinity in the 'v' of id 1");
    assertFails(
        () -> table.adagrad(large, 1, "a", 0, 0), "would leave Infinity in the 'a' of id 1");
    assertRefused(() -> table.sgd(large, Double.NaN), "learningRate", "NaN");
    assertThat(sorted(table.rows()))
        .containsExactly("0, [0.0, 1.0]", "1, [4.0, 8.0]", "5, [-1.0, 0.0]");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void stepsFreeTheCheckpointsThatNothingHolds(boolean reliable, @TempDir Path folder)
      throws InterruptedException {
    SparkContext context = spark.sparkContext();
    context.setCheckpointDir(reliable ? folder.toString() : null);
    try {
      int firstRdd = context.newRddId();
      IndexedSlices gradient = gradient("(0, array(1f, 0f))");
      EmbeddingTable table = table(VECTORS).sgd(gradient, 1);
      Dataset<Row> held = table.rows().where("id = 0");
      for (int step = 0; step < 4; step++) {
        table = table.sgd(gradient, 1);
      }
      LongSupplier kept =
          () ->
              reliable
                  ? folder.toFile().listFiles()[0].list().length
                  : Arrays.stream(context.getRDDStorageInfo())
                      .filter(rdd -> rdd.id() > firstRdd)
                      .count();
      // Other threads do the freeing. The last step's input was still in use during that step.
      for (int tries = 0; kept.getAsLong() > 3 && tries < 600; tries++) {
        Thread.sleep(50);
      }

      assertThat(kept.getAsLong()).isBetween(2L, 3L);
      assertThat(sorted(held)).containsExactly("0, [0.0, 2.0]");
      assertThat(sorted(table.rows())).startsWith("0, [-4.0, 2.0]");
    } finally {
      context.setCheckpointDir(null);
    }
  }

  /** The sum over all rows of the dot product of their two columns. */
  private static double dot(Dataset<Row> pairs) {
    double total = 0;
    for (Row pair : pairs.collectAsList()) {
      if (!pair.isNullAt(1)) {
        double[] left = numbers(pair.get(0));
        double[] right = numbers(pair.get(1));
        total += left[0] * right[0] + left[1] * right[1];
      }
    }
    return total;
  }

  /** Gives a table that is broadcast and one that is joined, which its first call decides. */
  private Stream<EmbeddingTable> onBothPaths(Dataset<Row> vectors, long height) {
    return Stream.of(true, false)
        .map(
            broadcast -> {
              spark.conf().set("spark.ragged.maxBroadcastBytes", broadcast ? "1m" : "1");
              EmbeddingTable table = EmbeddingTable.of(vectors, "id", "v", height, 2);
              assertThat(joins(table.lookup(sql("(array(0)) AS t(ids)"), "ids", "out")))
                  .isNotEqualTo(broadcast);
              return table;
            });
  }

  private static boolean joins(Dataset<Row> query) {
    return query.queryExecution().analyzed().exists(node -> node.nodeName().equals("Join"));
  }

  private EmbeddingTable table(String vectors) {
    return EmbeddingTable.of(sql(vectors + " AS t(id, v)"), "id", "v", 6, 2);
  }

  private IndexedSlices gradient(String slices) {
    return IndexedSlices.of(sql(slices + " AS t(i, g)"), "i", "g", 6, 2);
  }

  private Dataset<Row> sql(String values) {
    return spark.sql("VALUES " + values);
  }
}
