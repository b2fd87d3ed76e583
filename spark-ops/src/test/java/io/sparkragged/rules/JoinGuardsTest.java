package io.sparkragged.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.support.Failures;
import io.sparkragged.support.Plans;
import io.sparkragged.support.Results;
import io.sparkragged.testkit.LocalSpark;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A call is a key of a join, and fails only on a pair of rows that its guards admit. */
@ExtendWith(LocalSpark.class)
class JoinGuardsTest {
  private SparkSession spark;

  /** Row 1 of each side is bad: its length is past the end of its array. */
  @BeforeEach
  void makeTables(SparkSession spark) {
    this.spark = spark;
    spark.conf().set("spark.sql.shuffle.partitions", "2");
    spark.conf().set("spark.sql.adaptive.enabled", false);
    spark.conf().set("spark.sql.leafNodeDefaultParallelism", "1");
    spark.sql(
        """
        CREATE TEMP VIEW l AS SELECT * FROM VALUES
          (0, array(1, 2), 2), (1, array(3, 4), 57), (2, array(5, 6), 1), (3, NULL, 1),
          (4, array(1, 2), 2), (5, array(0, 9), 1) AS l(id, a, n)
        """);
    spark.sql(
        """
        CREATE TEMP VIEW r AS SELECT * FROM VALUES
          (0, 2, 2, array(2, 7), 1), (1, 4, NULL, array(4), 57), (2, 5, 9, array(8, 5), 2),
          (3, NULL, 9, NULL, 1), (7, 2, 2, array(2), 1) AS r(id, k, most, b, m)
        """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"BROADCAST", "MERGE"})
  void everyKindOfJoinGivesWhatPlainSqlGives(String hint) {
    String pairs =
        "SELECT /*+ " + hint + "(r) */ l.id, r.id FROM l %s JOIN r ON n <= most AND $L = k";
    String rows = "SELECT /*+ " + hint + "(r) */ id, 0 FROM l %s JOIN r ON n <= most AND $L = k";
    assertLikePlainSql(
        pairs.formatted("INNER"),
        pairs.formatted("LEFT"),
        pairs.formatted("RIGHT"),
        pairs.formatted("FULL"),
        rows.formatted("SEMI"),
        rows.formatted("ANTI"));
  }

  /** Spark would test the call on each side, for the values that it has there. */
  @Test
  void anEqualityCarriesNoCallToTheOtherSide() {
    spark.sql(
        "CREATE TEMP VIEW wide AS SELECT id, array(1, 2, 3) AS a, int(id) AS n FROM range(6)");
    spark.sql("CREATE TEMP VIEW narrow AS SELECT id AS j, int(id) AS k FROM range(4)");
    String call = "reverse_sequence(array(1, 2, 3), %s)[0]";
    for (String query :
        List.of(
            "SELECT id FROM wide JOIN narrow ON n = k AND reverse_sequence(a, n)[0] > 1",
            "SELECT id FROM wide SEMI JOIN narrow ON id = k AND %s > 1"
                .formatted(call.formatted("id")),
            "SELECT id FROM (SELECT * FROM narrow LEFT JOIN wide ON n = k AND %s > 1) WHERE j > 1"
                .formatted(call.formatted("n")),
            "SELECT id FROM wide, narrow WHERE n = k AND %s > 1".formatted(call.formatted("n")),
            "SELECT id FROM (SELECT k AS key FROM narrow WHERE %s > 1) JOIN wide ON n = key"
                .formatted(call.formatted("k")),
            "SELECT id FROM (SELECT * FROM (SELECT k, %s AS c FROM narrow) WHERE c > 1), wide WHERE n = k"
                .formatted(call.formatted("k")))) {
      Dataset<Row> rows = spark.sql(query);
      assertThat(Results.of(rows)).as(query).containsExactlyInAnyOrder("2", "3");
      assertThat(Plans.names(Plans.of(rows)))
          .as(query)
          .contains("BroadcastHashJoin")
          .doesNotContain("Generate");
    }
  }

  @Test
  void guardsOfEveryShape() {
    spark.conf().set("spark.sql.codegen.wholeStage", false);
    spark.conf().set("spark.sql.codegen.factoryMode", "NO_CODEGEN");
    String join = "SELECT l.id, r.id FROM l LEFT JOIN r ON ";
    assertLikePlainSql(
        join + "l.id = r.id AND most > 0 AND $L = k",
        join + "most > 99 AND k = $L",
        join + "n <= most AND $L <=> k",
        join + "n <= most AND m <= n AND $L = $R",
        join + "n <= most AND $L = k AND $L + 1 = k + 1 AND $L < 5",
        join + "(n <= most AND $L = k) OR (n = m - 99 AND $L = k)",
        join + "(l.id = r.id AND n < 2 AND $L > 0) OR (l.id = r.id AND n = 2 AND $L > 1)",
        join + "n <= most AND double($L) = double(k)");
  }

  @Test
  void aKeyKeepsItsGuardsWhenASideIsConstant() {
    String constant = "(SELECT id, most, 2 AS k FROM r) r";
    assertLikePlainSql(
        "SELECT l.id, r.id FROM l JOIN " + constant + " ON n <= most AND $L = k",
        "SELECT l.id, r.id FROM l FULL JOIN " + constant + " ON n <= most AND $L <=> k",
        "SELECT l.id, r.id FROM l, " + constant + " WHERE n <= most AND $L = k",
        "SELECT l.id, r.id FROM l, r WHERE k = 2 AND n <= most AND $L = k",
        "SELECT 0, id FROM (SELECT array(1) AS a, 57 AS n FROM l) JOIN r ON n <= most AND $L = k");
  }

  @Test
  void joinsThatSparkMakesOfFilters() {
    spark.conf().set("spark.sql.adaptive.enabled", true);
    assertLikePlainSql(
        "SELECT l.id, r.id FROM l, r WHERE n <= most AND $L = k",
        "SELECT l.id, r.id FROM l, r WHERE n <= 2 AND $L = k",
        "SELECT l.id, k FROM l JOIN LATERAL (SELECT k, most FROM r) ON n <= most AND $L = k",
        "SELECT id, 0 FROM l WHERE EXISTS (SELECT 1 FROM r WHERE n <= most AND $L = k)",
        "SELECT id, 0 FROM r WHERE NOT EXISTS (SELECT 1 FROM l WHERE n <= most AND $L = k)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "l JOIN r ON n > most AND $L = k",
        "l ANTI JOIN r ON l.id = r.id AND k > 0 AND $L = k",
        "l LEFT JOIN r ON n <= 2 AND m > n AND $L = $R",
        "(SELECT a, n, k, most FROM l, r LIMIT 99) WHERE n > most AND $L = k"
      })
  void aPairThatTheGuardsAdmitFails(String join) {
    Failures.assertFails(
        join,
        () -> withCalls("SELECT * FROM " + join).collectAsList(),
        List.of("reverse_sequence", "57", "IF(", "try_"));
  }

  @Test
  void rowsThatLookAlikeToTheGuardAreCopiedOnce() {
    Dataset<Row> query =
        withCalls(
            """
            SELECT l.id FROM l JOIN (SELECT id AS k, id % 3 AS most FROM range(0, 1000, 1, 1))
            ON n <= most AND $L = k
            """);

    assertThat(Results.of(query)).containsExactlyInAnyOrder("0", "2", "4");
    assertThat(Plans.nodes(Plans.of(query)).filter(node -> node.nodeName().equals("Generate")))
        .extracting(node -> node.metrics().apply("numOutputRows").value())
        .contains(1003L);
  }

  @Test
  void aFilterWithCallsStillPrunesTheOtherSidesPartitions(@TempDir Path folder) {
    String files = folder.resolve("files").toString();
    spark.range(0, 3, 1, 1).selectExpr("id", "id AS day").write().partitionBy("day").parquet(files);
    spark.read().parquet(files).createOrReplaceTempView("days");
    Dataset<Row> query =
        withCalls(
            """
            SELECT /*+ BROADCAST(s) */ days.id, first FROM days JOIN (
              SELECT int(id) AS day, $L AS first
              FROM (SELECT id, array(id, 7) AS a, int(id) AS n FROM range(0, 4, 1, 1))
              WHERE n = 2 AND $L > 0) s USING (day)
            """);

    assertThat(Results.of(query)).containsExactly("2, 7");
    assertThat(Plans.nodes(Plans.of(query)).filter(node -> node.metrics().contains("numFiles")))
        .extracting(scan -> scan.metrics().apply("numFiles").value())
        .containsExactly(1L);
  }

  @Test
  void aRuntimeFilterDoesNotComputeAGuardedKey() {
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", "-1");
    spark
        .conf()
        .set("spark.sql.optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold", "0");
    String query =
        """
        SELECT l.id, k
        FROM (SELECT id, array(id, 7) AS a, int(id) + 1 AS n FROM range(0, 4, 1, 1) WHERE id < 9) l
        JOIN (SELECT id AS k, id % 3 AS most FROM range(0, 9, 1, 1) WHERE id > 1)
        ON n <= most AND $L = k
        """;

    Dataset<Row> tried = withCalls(query.replace("$L", "try_$L"));
    assertThat(tried.queryExecution().optimizedPlan().toString()).contains("might_contain");
    assertLikePlainSql(query);
  }

  private void assertLikePlainSql(String... queries) {
    String all =
        IntStream.range(0, queries.length)
            .mapToObj(i -> "SELECT %d, * FROM (%s)".formatted(i, queries[i]))
            .collect(Collectors.joining(" UNION ALL "));
    Dataset<Row> query = withCalls(all);
    Dataset<Row> plain =
        spark.sql(all.replace("$L", "get(a, n - 1)").replace("$R", "get(b, m - 1)"));

    assertThat(Plans.names(Plans.of(query)))
        .noneMatch(name -> name.contains("NestedLoop") || name.contains("Cartesian"));
    assertThat(Results.of(query)).containsExactlyInAnyOrderElementsOf(Results.of(plain));
  }

  private Dataset<Row> withCalls(String query) {
    return spark.sql(
        query
            .replace("$L", "reverse_sequence(a, n)[0]")
            .replace("$R", "reverse_sequence(b, m)[0]"));
  }
}
