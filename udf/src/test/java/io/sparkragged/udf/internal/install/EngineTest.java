package io.sparkragged.udf.internal.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.bridge.internal.Attempt;
import io.sparkragged.testkit.LocalSpark;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The engine alone, seen through the batches that {@link Toys} get. */
@ExtendWith(LocalSpark.class)
class EngineTest {
  private SparkSession spark;

  @BeforeEach
  void install(SparkSession spark) {
    this.spark = spark;
    Installer.register(spark, Toys.ALL);
    spark.conf().set("spark.ragged.batchRows", 4);
    spark.conf().set("spark.sql.adaptive.enabled", false);
    spark.range(0, 10, 1, 1).createOrReplaceTempView("t");
    Toys.BATCHES.clear();
  }

  @Test
  void aProjectionRunsOnBatches() {
    assertThat(run("SELECT toy_less(id, step => -5) FROM t")).isEqualTo("5 6 7 8 9 10 11 12 13 14");
    assertThat(Toys.BATCHES).containsExactly(4, 4, 2);
  }

  @Test
  void aRepeatedCallRunsOnce() {
    assertThat(run("SELECT toy_less(id + 2), toy_less(toy_less(id + 2)) FROM t WHERE id < 3"))
        .isEqualTo("1,0 2,1 3,2");
    assertThat(Toys.BATCHES).containsExactly(3, 3);
  }

  @Test
  void aGeneratorsCallRunsOnceOnBatches() {
    assertThat(run("SELECT explode(toy_range(id)) FROM t WHERE id < 4")).isEqualTo("0 0 1 0 1 2");
    assertThat(Toys.BATCHES).containsExactly(4);
  }

  @Test
  void aBranchIsASelectionOfTheBatch() {
    spark.conf().set("spark.sql.ansi.enabled", true);
    assertThat(
            run(
                """
                SELECT CASE WHEN id > 7 THEN toy_less(id, 8)
                  WHEN id > 2 THEN if(id != 5, toy_less(8 div (id - 5) * (id - 5)), NULL)
                  ELSE size(toy_range(2 - id)) END FROM t
                """))
        .isEqualTo("2 1 0 7 7 null 7 7 0 1");
    assertThat(Toys.BATCHES).containsExactly(4, 4, 4, 4, 4, 4, 2, 2, 2);
  }

  @Test
  void aLambdaGetsOneRowAtATime() {
    assertThat(run("SELECT transform(array(id), n -> toy_less(n, 8))[0] FROM t WHERE id > 7"))
        .isEqualTo("0 1");
    assertThat(Toys.BATCHES).containsExactly(1, 1);
  }

  @Test
  void anAttemptIsASelectionThatNotesEachRowsFirstFault() {
    spark.conf().set("spark.sql.ansi.enabled", true);
    spark
        .sessionState()
        .functionRegistry()
        .createOrReplaceTempFunction(
            "attempt",
            given -> new Attempt(given.apply(0), given.apply(1), Exception::getMessage),
            "java_udf");
    assertThat(
            run(
                """
                SELECT tried.value, left(tried.fault, 12) FROM (
                  SELECT attempt(if(id = 4, 'earlier', NULL),
                    element_at(toy_range(toy_less(id + 0 div (id - 2))), 1)) AS tried FROM t WHERE id < 6)
                """))
        .isEqualTo(
            "null,toy_less: -1 null,[INVALID_ARR null,[DIVIDE_BY_Z 0,null null,earlier 0,null");
    assertThat(Toys.BATCHES).containsExactly(4, 4, 2, 2);
  }

  @Test
  void aFilterOverAScanIsASelectionOfItsVectors(@TempDir Path folder) {
    spark.conf().set("spark.sql.ansi.enabled", true);
    String path = folder.resolve("t").toString();
    spark.table("t").write().parquet(path);
    spark.read().parquet(path).createOrReplaceTempView("f");
    String query = "SELECT id, toy_less(id, 2), toy_less(id * 2) FROM f WHERE id > 1 AND id != 4";

    assertThat(run(query)).isEqualTo("2,0,3 3,1,5 5,3,9 6,4,11 7,5,13 8,6,15 9,7,17");
    assertThat(spark.sql(query).queryExecution().executedPlan().toString())
        .contains("RaggedFilter")
        .doesNotContain("ColumnarToRow");
    assertThat(run("SELECT toy_total(id) FROM f WHERE id % 3 = 0")).isEqualTo("18");
    String failsLate = "SELECT toy_less(id, 0) FROM f WHERE 9 div (id - 3) < 0";
    assertThat(run(failsLate + " LIMIT 3")).isEqualTo("0 1 2");
    assertThatThrownBy(() -> run(failsLate)).hasStackTraceContaining("DIVIDE_BY_ZERO");
  }

  @Test
  void rowNumbersAndRandomFiltersKeepTheScansVectorsAndSparksValues(@TempDir Path folder) {
    String path = folder.resolve("t").toString();
    spark.range(0, 40, 1, 2).write().parquet(path);
    spark.read().parquet(path).createOrReplaceTempView("f");
    String query =
        """
        SELECT %s, n FROM (SELECT id, monotonically_increasing_id() AS n FROM f WHERE rand(1) < 0.7)
        WHERE (n + id) %% 3 > 0
        """;
    assertThat(run(query.formatted("toy_less(id, 0)"))).isEqualTo(run(query.formatted("id")));
    assertThat(
            spark
                .sql(query.formatted("toy_less(id, 0)"))
                .queryExecution()
                .executedPlan()
                .toString())
        .contains("RaggedNumber")
        .doesNotContain("ColumnarToRow");
  }

  @Test
  void theSettingTurnsBatchesOff() {
    spark.conf().set("spark.ragged.vectorized", false);
    assertThat(run("SELECT toy_less(id + 1) FROM t WHERE id < 3")).isEqualTo("0 1 2");
    assertThat(Toys.BATCHES).containsExactly(1, 1, 1);
  }

  @Test
  void aBadRowFailsOnlyWhenItIsReached() {
    assertThat(run("SELECT toy_less(2 - id) FROM t LIMIT 2")).isEqualTo("1 0");
    assertThat(run("SELECT try_toy_less(2 - id) FROM t WHERE id < 4")).isEqualTo("1 0 null null");
    assertThatThrownBy(() -> run("SELECT toy_less(2 - id) FROM t"))
        .hasMessageContaining("toy_less: -1 is negative");
  }

  @Test
  void aBatchIsSplitForItsSizeAndARowIsHeldToItsLimit() {
    spark.conf().set("spark.ragged.batchBytes", "10k");
    assertThat(run("SELECT size(toy_range(id + 1000)) FROM t WHERE id < 3"))
        .isEqualTo("1000 1001 1002");
    assertThat(Toys.BATCHES).containsExactly(1, 1, 1);
    spark.conf().set("spark.ragged.maxRowElements", 8);
    assertThatThrownBy(() -> run("SELECT toy_range(id) FROM t"))
        .hasMessageContaining("9 elements in one row, but spark.ragged.maxRowElements is 8");
  }

  @Test
  void aWrongCallFailsAtAnalysis() {
    for (List<String> wrong :
        List.of(
            List.of("toy_less('a')", "n has the type string"),
            List.of("toy_less(id, id)", "must be a constant integer"),
            List.of("toy_less(id, by => 2)", "no parameter by"),
            List.of("toy_less()", "the argument n is missing"))) {
      assertThatThrownBy(() -> spark.sql("SELECT " + wrong.get(0) + " FROM t"))
          .isInstanceOf(AnalysisException.class)
          .hasMessageContaining(wrong.get(1));
    }
  }

  @Test
  void anAggregationRunsOnBatchesAndNamesABadKey() {
    assertThat(
            run(
                "SELECT toy_total(id) FILTER (WHERE id > 1) FROM t GROUP BY id % 2 ORDER BY 1 LIMIT 9"))
        .isEqualTo("20 24");
    assertThat(Toys.BATCHES).containsExactly(4, 4, 2);
    assertThatThrownBy(() -> run("SELECT toy_total(8 - id) FROM t GROUP BY id + 70"))
        .hasMessageContainingAll("toy_total: -1 is negative", "79");
  }

  @Test
  void anAggregationGivesTheSameWhenMemoryRunsOutAndInSparksOperator() {
    spark.conf().set("spark.ragged.maxAggregateBytes", "1k");
    spark.conf().set("spark.ragged.batchRows", 64);
    Dataset<Row> ours = spark.sql("SELECT id % 500, toy_total(id) FROM range(2000) GROUP BY 1");
    List<Row> beside =
        spark
            .sql("SELECT id % 500, toy_total(id), sum(id) FROM range(2000) GROUP BY 1")
            .collectAsList();
    List<Row> expected =
        spark.sql("SELECT id % 500, sum(id) FROM range(2000) GROUP BY 1").collectAsList();

    assertThat(ours.collectAsList()).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(beside).hasSize(500).allMatch(row -> row.get(1).equals(row.get(2)));
    assertThat(
            ours.queryExecution()
                .executedPlan()
                .find(node -> node.nodeName().equals("RaggedFinalAggregate"))
                .get()
                .metrics()
                .apply("numSpills")
                .value())
        .isPositive();
  }

  private String run(String query) {
    return String.join(
        " ", spark.sql(query).collectAsList().stream().map(row -> row.mkString(",")).toList());
  }
}
