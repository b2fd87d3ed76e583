package io.sparkragged.udf.internal.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.testkit.LocalSpark;
import java.util.List;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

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
  void aBranchGetsOnlyItsRows() {
    assertThat(run("SELECT if(id > 7, toy_less(id, 8), -1) FROM t WHERE id > 6"))
        .isEqualTo("-1 0 1");
    assertThat(Toys.BATCHES.stream().mapToInt(rows -> rows).sum()).isEqualTo(2);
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
