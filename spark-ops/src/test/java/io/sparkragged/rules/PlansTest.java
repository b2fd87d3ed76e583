package io.sparkragged.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.Ragged;
import io.sparkragged.support.ExecutionPath;
import io.sparkragged.support.Plans;
import io.sparkragged.support.Results;
import io.sparkragged.support.Sessions;
import io.sparkragged.support.Table;
import io.sparkragged.testkit.LocalSpark;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where the batch operator is planned, and what it is given. */
@ExtendWith(LocalSpark.class)
class PlansTest {
  private static final String QUERY = "SELECT id, reverse_sequence(a, n) FROM t";

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aScansVectorsGoStraightToTheOperator(boolean adaptive, SparkSession spark) {
    spark.conf().set("spark.sql.adaptive.enabled", adaptive);
    table(spark).use(ExecutionPath.PARQUET_SCAN);
    List<String> names = Plans.names(onlyOperator(spark.sql(QUERY).repartition(2)));
    assertThat(names).doesNotContain("ColumnarToRow").last().asString().contains("Scan parquet");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void rowsAreBatchedToo(boolean adaptive, SparkSession spark) {
    spark.conf().set("spark.sql.adaptive.enabled", adaptive);
    table(spark).use(ExecutionPath.SHUFFLED_ROWS);
    assertThat(Plans.names(onlyOperator(spark.sql(QUERY))))
        .contains("Exchange")
        .doesNotContain("RowToColumnar");
  }

  /** Spark's reader gives these rows as one batch, and the list reader cuts them by their size. */
  @ParameterizedTest
  @ValueSource(strings = {"parquet", "ragged-parquet"})
  void theListReaderFeedsEachKindOfOperator(
      String format, SparkSession spark, @TempDir Path folder) {
    String path = folder.resolve("lists").toString();
    spark
        .sql("SELECT id, sequence(id, id + 999) AS a FROM range(0, 64, 1, 1)")
        .write()
        .parquet(path);
    spark.read().format(format).load(path).createOrReplaceTempView("t");
    spark.conf().set("spark.sql.adaptive.enabled", false);
    for (String query :
        List.of(
            "SELECT reverse_sequence(a, 2) FROM t",
            "SELECT segment_agg(a, 'sum') FROM t",
            "SELECT explode(truncate_sequence(a, 1)) FROM t")) {
      for (boolean listReader : List.of(true, false)) {
        spark.conf().set("spark.ragged.parquet.listReader", listReader);
        List<SparkPlan> operators = Plans.batchOperators(spark.sql(query));
        SparkPlan scan = operators.get(operators.size() - 1).children().head();
        assertThat(scan).as(query).isInstanceOf(FileSourceScanExec.class);
        assertThat(scan.executeColumnar().count() > 1).as(query).isEqualTo(listReader);
      }
    }
  }

  @Test
  void nestedCallsShareOneOperator(SparkSession spark) {
    table(spark)
        .onEveryPath(
            path -> {
              Dataset<Row> query =
                  spark.sql(
                      """
                      SELECT a, lengths_tile(fill_empty_rows(reverse_sequence(a, n), 9), 2), n + 1,
                        size(fill_empty_rows(a, 0)) FROM t ORDER BY id
                      """);
              assertThat(Results.of(query))
                  .containsExactly("[1, 2], [[2, 1], [2, 1]], 3, 2", "[], [[9], [9]], 1, 1");
              assertThat(Plans.batchOperators(query)).hasSize(path.isVectorized() ? 1 : 0);
            });
  }

  @Test
  void sparksFunctionsCanStandBetweenCalls(SparkSession spark) {
    table(spark)
        .assertGives(
            "reverse_sequence(concat(fill_empty_rows(a, 9), array(0)), size(a) + 1)",
            "[0, 2, 1]",
            "[9, 0]");
  }

  @Test
  void aQueryWithoutCallsIsLeftAlone(SparkSession spark) {
    table(spark).use(ExecutionPath.PARQUET_SCAN);
    assertThat(Plans.batchOperators(spark.sql("SELECT reverse(a) FROM t"))).isEmpty();
  }

  /** Spark reuses an exchange for plans that it finds equal. */
  @Test
  void operatorsThatDifferInAConstantAreNotConfused(SparkSession spark) {
    table(spark)
        .assertQueryGives(
            """
            SELECT * FROM (
              (SELECT /*+ REPARTITION(2) */ lengths_tile(n, 1) FROM t) UNION ALL
              (SELECT /*+ REPARTITION(2) */ lengths_tile(n, 2) FROM t))
            ORDER BY 1
            """,
            "[0]",
            "[0, 0]",
            "[2]",
            "[2, 2]");
  }

  @Test
  void registeringGivesARunningSessionTheOperator() {
    SparkSession plain = Sessions.withoutExtensions();
    assertThatThrownBy(() -> plain.sql("SELECT reverse_sequence(array(1), 1)"))
        .hasMessageContaining("UNRESOLVED_ROUTINE");

    Ragged.register(plain);

    table(plain).use(ExecutionPath.PARQUET_SCAN);
    assertThat(Plans.names(onlyOperator(plain.sql(QUERY)))).doesNotContain("ColumnarToRow");
    assertThat(Results.of(plain.sql("SELECT reverse_sequence(a, n, seq_axis => 1) FROM t")))
        .containsExactly("[2, 1]", "[]");
  }

  @Test
  void registeringAgainIsHarmless(SparkSession spark) {
    Ragged.register(spark);
    Ragged.register(spark);
    table(spark).use(ExecutionPath.PARQUET_SCAN);
    assertThat(Plans.names(onlyOperator(spark.sql(QUERY)))).doesNotContain("ColumnarToRow");
  }

  private static Table table(SparkSession spark) {
    return Table.of(spark, "a array<int>, n int", "array(1, 2), 2", "array(), 0");
  }

  private static SparkPlan onlyOperator(Dataset<Row> query) {
    assertThat(Results.of(query)).containsExactlyInAnyOrder("0, [2, 1]", "1, []");
    assertThat(Plans.batchOperators(query)).as("%s", Plans.of(query)).hasSize(1);
    return Plans.batchOperators(query).get(0);
  }
}
