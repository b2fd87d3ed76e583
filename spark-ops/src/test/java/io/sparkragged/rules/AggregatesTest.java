package io.sparkragged.rules;

import static io.sparkragged.testkit.DataFrameAssert.assertThatDataFrame;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.support.ExecutionPath;
import io.sparkragged.support.Failures;
import io.sparkragged.support.Plans;
import io.sparkragged.support.Results;
import io.sparkragged.support.Table;
import io.sparkragged.testkit.LocalSpark;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.ExplainMode;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code segment_agg} in the library's operators and in Spark's, against Spark's own sums. */
@ExtendWith(LocalSpark.class)
class AggregatesTest {
  private static final String FINAL = "RaggedFinalAggregate";
  private static final String PARTIAL = "RaggedPartialAggregate";

  private SparkSession spark;

  @BeforeEach
  void usePartitions(SparkSession spark) {
    this.spark = spark;
    spark.conf().set("spark.sql.shuffle.partitions", 3);
  }

  private Table gradients() {
    return Table.of(
        spark,
        "k string, g array<float>",
        "'a', array(1, 2)",
        "'b', NULL",
        "'a', array(3, -6)",
        "NULL, array(5, 5, 5)",
        "'a', NULL",
        "'c', array()");
  }

  @Test
  void reducesEachGroup() {
    String calls =
        Stream.of("sum", "MEAN", "sqrt_n", "min", "max", "prod")
            .map(op -> "segment_agg(g, op => '" + op + "')")
            .collect(Collectors.joining(", "));
    gradients()
        .assertQueryGives(
            "SELECT k, " + calls + " FROM t GROUP BY k ORDER BY k",
            "NULL" + ", [5.0, 5.0, 5.0]".repeat(6),
            "'a', [4.0, -4.0], [2.0, -2.0], [2.828427, -2.828427], [1.0, -6.0], [3.0, 2.0], [3.0, -12.0]",
            "'b'" + ", NULL".repeat(6),
            "'c'" + ", []".repeat(6));
  }

  @Test
  void worksWhereverSparkAggregates() {
    Table table = gradients();
    table.assertQueryGives(
        "SELECT segment_agg(g, 'sum'), count(*), count(DISTINCT id % 2), max(id) FROM t WHERE k = 'a'",
        "[4.0, -4.0], 3, 1, 4");
    table.assertQueryGives(
        "SELECT segment_agg(g, 'mean') OVER (ORDER BY id) FROM t WHERE k = 'a' ORDER BY id",
        "[1.0, 2.0]",
        "[2.0, -2.0]",
        "[2.0, -2.0]");
    table.assertQueryGives(
        "SELECT segment_agg(id, 'sum') OVER (ORDER BY id ROWS 1 PRECEDING) FROM t ORDER BY id",
        "0",
        "1",
        "3",
        "5",
        "7",
        "9");
    table.assertQueryGives(
        "SELECT segment_agg(id, 'sum') FROM t GROUP BY id % 1, session_window(timestamp_seconds(3 * id), '5 seconds')",
        "15");
    table.assertQueryGives("SELECT segment_agg(DISTINCT id % 3, 'sum') FROM t", "3");
    table.assertQueryGives(
        "SELECT segment_agg(id, 'sum') s FROM t GROUP BY ROLLUP(id % 2) ORDER BY s",
        "6", "9", "15");
    table.assertQueryGives(
        "SELECT k FROM t GROUP BY k HAVING get(segment_agg(g, 'sum'), 0) = 4", "'a'");
    table.assertQueryGives(
        "SELECT a, b FROM (SELECT k, g FROM t) PIVOT (segment_agg(g, 'max') FOR k IN ('a', 'b'))",
        "[3.0, 2.0], NULL");
    table.assertQueryGives(
        "SELECT (SELECT segment_agg(u.id, 'sum') FROM t u WHERE u.k = t.k) FROM t WHERE id < 2 ORDER BY id",
        "6",
        "1");
  }

  @Test
  void aFilterGuardsTheArgument() {
    gradients()
        .assertQueryGives(
            """
            SELECT segment_agg(reverse_sequence(g, 3), 'sum') FILTER (WHERE size(g) = 3),
                   segment_agg(g, 'sum') FILTER (WHERE k = 'a'), segment_agg(id, 'max')
            FROM t
            """,
            "[5.0, 5.0, 5.0], [4.0, -4.0], 5");
  }

  @Test
  void noRowsGiveNullOrNoGroups() {
    Table table = gradients();
    table.assertQueryGives("SELECT segment_agg(g, 'prod') FROM t WHERE id > 9", "NULL");
    table.assertQueryGives("SELECT segment_agg(g, 'sum') FROM t WHERE id > 9 GROUP BY k");
    table.assertQueryGives("SELECT segment_agg(NULL, 'sum') FROM t", "NULL");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id % 3, string(id % 2)",
        "array(0d, -0d, double('NaN'), -double('NaN'), 1d, NULL)[id]",
        "named_struct('x', array(if(id % 2 = 0, 0f, -0f)), 'y', id > 2)",
        "CAST(id % 2 AS decimal(30, 2)), binary(k)",
        "'constant'"
      })
  void groupsByAnyKeyAsSparkDoes(String key) {
    String query = "SELECT %s AS s FROM t GROUP BY %s ORDER BY s";
    gradients()
        .assertQuerySameAs(
            query.formatted("segment_agg(id, 'sum')", key), query.formatted("sum(id)", key));
  }

  @Test
  void groupsByCollationsAndMaps() {
    Assumptions.assumeFalse(spark.version().startsWith("3."));
    Table table = gradients();
    table.assertQueryGives(
        "SELECT segment_agg(id, 'sum') FROM t GROUP BY if(id < 2, 'a', 'A') COLLATE UTF8_LCASE",
        "15");
    table.assertQueryGives(
        "SELECT segment_agg(id, 'sum') FROM t GROUP BY if(id < 2, map(1, 1, 2, 2), map(2, 2, 1, 1))",
        "15");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          array_repeat(1f, 17 + 6 * int(id = 3)) | 17 | 23
          array(1f, if(id = 3, NULL, 2f))        | NULL | slice
          9223372036854775807L                   | overflow | 9223372036854775807
          """)
  void badDataNamesTheFunctionAndTheValues(String slice, String word, String otherWord) {
    gradients()
        .onEveryPath(
            path ->
                Failures.assertFails(
                    slice + " on " + path,
                    () ->
                        spark
                            .sql("SELECT segment_agg(" + slice + ", 'sum') FROM t")
                            .collectAsList(),
                    List.of("segment_agg", word, otherWord)));
  }

  @Test
  void unequalShapesThatMeetOnlyAfterTheShuffleFail() {
    Failures.assertFails(
        "two partitions",
        () ->
            spark
                .sql(
                    "SELECT segment_agg(array_repeat(1, 17 + 6 * int(id)), 'sum') FROM range(0, 2, 1, 2)")
                .collectAsList(),
        List.of("segment_agg", "17", "23"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          segment_agg(array(if(id = 7, NULL, 1)), 'sum')
          segment_agg(array_repeat(1, 1 + int(id = 7)), 'sum')
          slices_agg(named_struct('indices', array(id % 8), 'values', array(1), 'dense_shape', array(7L)), 'sum')
          collect_sequence(array_repeat(1, if(id % 5 = 2, 6, 1)), id)
          """)
  void aFailureNamesTheKey(String call) {
    spark.conf().set("spark.ragged.maxRowElements", 10);
    // The key's two rows, 2 and 7, are in different partitions.
    String query =
        "SELECT %s FROM range(0, 10, 1, 2) GROUP BY id %% 5, array('a', NULL, string(id %% 5))";
    Failures.assertFails(
        call,
        () -> spark.sql(query.formatted(call)).collectAsList(),
        List.of("(for the key 2, [a, NULL, 2])"));
  }

  @Test
  void twentyMillionFloatOnesSumExactly() {
    assertThat(
            spark
                .sql("SELECT segment_agg(float(id >= 0), 'sum') FROM range(0, 20000000, 1, 1)")
                .head()
                .getFloat(0))
        .isEqualTo(20_000_000f);
  }

  @Test
  void onlyPartialResultsAreShuffled() {
    gradients().use(ExecutionPath.PARQUET_SCAN);
    Dataset<Row> query = spark.sql("SELECT k, segment_agg(g, 'sum') FROM t GROUP BY k");
    query.collectAsList();
    assertThat(Plans.names(Plans.of(query)))
        .containsSubsequence(FINAL, "Exchange", PARTIAL)
        .doesNotContain("ColumnarToRow");
    assertThat(metric(query, PARTIAL, "numOutputRows")).isEqualTo(4);
    assertThat(query.queryExecution().explainString(ExplainMode.fromString("formatted")))
        .contains("segment_agg");
  }

  @Test
  void callsAroundAndInsideAnyAggregateOrGeneratorAreBatched() {
    gradients().use(ExecutionPath.SHUFFLED_ROWS);
    Map.of(
            "SELECT k, fill_empty_rows(collect_list(id), 0) FROM t WHERE k = 'b' GROUP BY k",
                "'b', [1]",
            "SELECT sum(size(fill_empty_rows(g, 0))), count(DISTINCT fill_empty_rows(g, 0)) FROM t",
                "10, 4",
            "SELECT id, explode(fill_empty_rows(g, 7)) FROM t WHERE k = 'b'", "1, 7.0")
        .forEach(
            (text, expected) -> {
              Dataset<Row> query = spark.sql(text);
              assertThat(Results.of(query)).as(text).containsExactly(expected);
              assertThat(Plans.names(Plans.of(query))).as(text).contains("RaggedProject");
            });
  }

  @Test
  void givesTheSameWhenMemoryRunsOut() {
    spark.conf().set("spark.ragged.maxAggregateBytes", "40k");
    spark.conf().set("spark.ragged.batchRows", 100);
    spark
        .range(0, 30_000, 1, 3)
        .selectExpr("id", "string(if(id % 4 = 0, 0, hash(id) % 2000)) AS k")
        .createOrReplaceTempView("t");
    Dataset<Row> query =
        spark.sql(
            "SELECT k, segment_agg(array(id, 1), 'sum'), segment_agg(id % 8, 'max') FROM t GROUP BY k");
    assertThatDataFrame(query)
        .inAnyOrder()
        .ignoringColumnNames()
        .isEqualTo(spark.sql("SELECT k, array(sum(id), count(*)), max(id % 8) FROM t GROUP BY k"));
    assertThat(metric(query, PARTIAL, "numSpills")).isPositive();
    assertThat(metric(query, FINAL, "numSpills")).isPositive();
    assertThat(query.limit(1).collectAsList()).hasSize(1);
  }

  private static long metric(Dataset<Row> query, String operator, String name) {
    return Plans.batchOperators(query).stream()
        .filter(node -> node.nodeName().equals(operator))
        .mapToLong(node -> node.metrics().apply(name).value())
        .sum();
  }

  @Test
  void slicesOfAGroupShareOneDenseShape() {
    Table table = gradients();
    String slices = "indexed_slices(array(pmod(id, 2)), array(array(id, 1)), array(%s, 2))";
    table.assertQueryGives(
        "SELECT slices_agg(%s, 'mean'), count(*) FROM t WHERE id < 4"
            .formatted(slices.formatted("1000000000000")),
        "{[0, 1], [[0.5, 0.5], [1.0, 0.5]], [1000000000000, 2]}, 4");
    Failures.assertFails(
        "two heights",
        () ->
            spark
                .sql(
                    "SELECT slices_agg(%s, 'sum') FROM t"
                        .formatted(slices.formatted("if(id = 3, 17, 23)")))
                .collectAsList(),
        List.of("slices_agg", "17", "23"));
    Failures.assertFails(
        "max",
        () -> spark.sql("SELECT slices_agg(NULL, 'max')"),
        List.of("slices_agg", "max", "mean"));
  }
}
