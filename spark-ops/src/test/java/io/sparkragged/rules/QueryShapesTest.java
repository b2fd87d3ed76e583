package io.sparkragged.rules;

import static io.sparkragged.testkit.DataFrameAssert.assertThatDataFrame;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.support.Plans;
import io.sparkragged.support.Results;
import io.sparkragged.support.Table;
import io.sparkragged.testkit.LocalSpark;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A call works wherever Spark takes an expression. */
@ExtendWith(LocalSpark.class)
class QueryShapesTest {
  private SparkSession spark;
  private Table table;

  @BeforeEach
  void makeTable(SparkSession spark) {
    this.spark = spark;
    // By default Spark hides generated code that does not compile by interpreting the plan.
    spark.conf().set("spark.sql.codegen.fallback", false);
    spark.conf().set("spark.sql.codegen.factoryMode", "CODEGEN_ONLY");
    table =
        Table.of(
            spark, "a array<int>, n int", "array(1, 2), 2", "array(2, 1), 0", "array(3, 4, 5), 2");
  }

  @Test
  void groupingKey() {
    table.assertQueryGives(
        "SELECT reverse_sequence(a, n), count(*) FROM t GROUP BY reverse_sequence(a, n) ORDER BY 2",
        "[4, 3, 5], 1",
        "[2, 1], 2");
  }

  /** An aggregate keeps its arguments, so a result must not live in a buffer that is reused. */
  @Test
  void aggregateArgument() {
    table.assertQueryGives(
        "SELECT sort_array(collect_list(reverse_sequence(a, n))), min(lengths_tile(id, 2)) FROM t",
        "[[2, 1], [2, 1], [4, 3, 5]], [0, 0]");
  }

  @Test
  void lambda() {
    table.assertGives(
        "transform(sequence(1, 2), k -> lengths_tile(reverse_sequence(a, k)[0], k))",
        "[[1], [2, 2]]",
        "[[2], [1, 1]]",
        "[[3], [4, 4]]");
  }

  @Test
  void window() {
    table.assertGives(
        "lag(reverse_sequence(a, n)) OVER (PARTITION BY lengths_tile(n, 1) ORDER BY id)",
        "NULL",
        "NULL",
        "[2, 1]");
  }

  @Test
  void generator() {
    table.assertQueryGives(
        "SELECT explode(lengths_tile(id, n)) FROM t ORDER BY 1", "0", "0", "2", "2");
  }

  @Test
  void sortKeyAndLimit() {
    table.assertQueryGives(
        "SELECT lengths_tile(id, 1) FROM t ORDER BY reverse_sequence(a, 2) LIMIT 2", "[1]", "[0]");
  }

  @Test
  void subquery() {
    table.assertGives("lengths_tile(id, (SELECT max(n) FROM t))", "[0, 0]", "[1, 1]", "[2, 2]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Filter | SELECT id FROM t WHERE reverse_sequence(a, n)[0] = 4
          Project | SELECT if(n > 0, reverse_sequence(a, n)[1] - 1, 0) FROM t WHERE id = 2
          BroadcastHashJoin | SELECT x.id FROM t x JOIN t y ON x.n = y.n AND reverse_sequence(x.a, y.n)[0] > y.a[0] + 2
          """)
  void wholeStageCodegenStaysOn(String operator, String sql) {
    spark.conf().set("spark.sql.adaptive.enabled", false);
    table.onEveryPath(
        path -> {
          Dataset<Row> query = spark.sql(sql);
          assertThat(Results.of(query)).containsExactly("2");
          // A plan's text marks the operators of a generated stage with a star and its number.
          assertThat(Plans.of(query).toString())
              .containsPattern("\\*\\(\\d+\\) " + operator + " .*reverse_sequence");
        });
  }

  @Test
  void interpreted() {
    spark.conf().set("spark.sql.codegen.wholeStage", false);
    spark.conf().set("spark.sql.codegen.factoryMode", "NO_CODEGEN");
    table.assertGives(
        "reverse_sequence(a, n), if(n > 0, lengths_tile(id, n), NULL)",
        "[2, 1], [0, 0]",
        "[2, 1], NULL",
        "[4, 3, 5], [2, 2]");
  }

  @Test
  void constantArguments() {
    table.assertGives("reverse_sequence(array(1, 2), 2)[0] + id", "2", "3", "4");
  }

  @Test
  void randomValuesAreDrawnAsWithoutTheCall() {
    table.onEveryPath(
        path ->
            assertThatDataFrame(
                    spark.sql(
                        """
                        SELECT id, rand(1), lengths_tile(rand(2), 1), lengths_tile(rand(2), 1),
                          monotonically_increasing_id() FROM t
                        """))
                .ignoringColumnNames()
                .isEqualTo(
                    spark.sql(
                        """
                        SELECT id, rand(1), array(rand(2)), array(rand(2)),
                          monotonically_increasing_id() FROM t
                        """)));
  }

  /** Reading ahead to fill a batch must not move a row to the next file's name. */
  @ParameterizedTest
  @ValueSource(strings = {"parquet", "json"})
  void eachRowKeepsItsFileName(String format, @TempDir Path folder) {
    spark.range(0, 12, 1, 4).write().mode("append").format(format).save(folder.toString());
    spark.conf().set("spark.sql.files.minPartitionNum", 1);
    Dataset<Row> files = spark.read().format(format).load(folder.toString());
    List<Row> expected = files.selectExpr("input_file_name()", "array(id, id)").collectAsList();
    assertThatDataFrame(files.selectExpr("input_file_name()", "lengths_tile(id, 2)"))
        .hasRows(expected);
    assertThatDataFrame(
            files
                .selectExpr("lengths_tile(id, 2) AS copies")
                .selectExpr("input_file_name()", "copies"))
        .hasRows(expected);
  }
}
