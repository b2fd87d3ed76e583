package io.sparkragged.plans;

import static io.sparkragged.functions.collect_sequence;
import static io.sparkragged.functions.reverse_sequence;
import static io.sparkragged.functions.segment_agg;
import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.struct;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.support.Plans;
import io.sparkragged.support.Results;
import io.sparkragged.testkit.LocalSpark;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.types.ArrayType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What Spark does to a plan after a call is bound, with the values that must come of it. */
@ExtendWith(LocalSpark.class)
class RewritesTest {
  @Test
  void anOuterJoinLetsNullIntoABoundCall(SparkSession spark) {
    Dataset<Row> l = spark.range(2).toDF("id");
    Dataset<Row> r = spark.range(1).selectExpr("id AS j", "id + 7 AS x");
    Dataset<Row> joined = l.join(r, l.col("id").equalTo(r.col("j")), "left");

    assertThat(
            Results.of(
                joined
                    .agg(collect_sequence(struct(r.col("x")), l.col("id")).as("s"))
                    .selectExpr("s", "s.x")))
        .containsExactly("[{7}, {NULL}], [7, NULL]");
    assertThat(
            Results.of(
                joined
                    .select(reverse_sequence(array(l.col("id"), r.col("x")), lit(2)).as("a"))
                    .selectExpr("a[0]")))
        .containsExactlyInAnyOrder("7", "NULL");
  }

  @Test
  void groupingSetsLetNullIntoABoundCall(SparkSession spark) {
    assertThat(
            Results.of(
                spark.sql(
                    "SELECT reverse_sequence(array(1L, id), 2)[0] FROM range(5, 6) GROUP BY ROLLUP (id)")))
        .containsExactlyInAnyOrder("5", "NULL");
  }

  @Test
  void aListThatCannotHoldNullKeepsItsType(SparkSession spark) {
    Dataset<Row> rows = spark.sql("SELECT reverse_sequence(array(id), 1) FROM range(1)");
    assertThat(((ArrayType) rows.schema().fields()[0].dataType()).containsNull()).isFalse();
  }

  @Test
  void pivotHidesOtherRowsButKeepsNullValues(SparkSession spark) {
    Dataset<Row> events =
        spark.sql(
            "VALUES (1, 'a', 2, 20), (1, 'b', 1, 10), (1, 'a', NULL, NULL), (2, 'b', 3, 30) AS t(k, kind, at, x)");
    for (boolean vectorized : List.of(true, false)) {
      spark.conf().set("spark.ragged.vectorized", vectorized);
      assertThat(
              Results.of(
                  events
                      .groupBy("k")
                      .pivot("kind", List.of("a", "b"))
                      .agg(collect_sequence(col("x"), col("at"), 2))))
          .containsExactlyInAnyOrder("1, [NULL, 20], [10]", "2, [], [30]");
    }
  }

  @Test
  void noRowsGiveAnEmptySequence(SparkSession spark) {
    spark.range(3).createOrReplaceTempView("t");
    String none = "SELECT collect_sequence(id, id) AS s FROM t WHERE id < 0 AND false";
    for (String query :
        List.of(
            "SELECT (SELECT collect_sequence(id, id) FROM t WHERE id = o.id + 9) FROM range(1) o",
            "SELECT s FROM range(1) o, LATERAL (SELECT collect_sequence(id, id) AS s FROM t WHERE id = o.id + 9)",
            "SELECT if(count(DISTINCT id) = count(DISTINCT -id), collect_sequence(id, id), NULL) FROM t WHERE hash(id) = 0",
            none,
            "SELECT DISTINCT s FROM (%s UNION ALL %1$s)".formatted(none),
            "SELECT s FROM (%s) JOIN range(1) ON size(s) = id".formatted(none))) {
      assertThat(Results.of(spark.sql(query))).as(query).containsExactly("[]");
    }
  }

  @Test
  void aUnionOfCachedFramesKeepsItsGroupsWhole(SparkSession spark) {
    for (boolean adaptive : List.of(true, false)) {
      spark.conf().set("spark.sql.adaptive.enabled", adaptive);
      Dataset<Row> both = cachedNumbers(spark, 0).union(cachedNumbers(spark, 6));
      assertThat(Results.of(both.groupBy("k").agg(segment_agg(col("id"), lit("sum")))))
          .containsExactlyInAnyOrder("0, 18", "1, 22", "2, 26");
      spark.catalog().clearCache();
    }
  }

  @Test
  void equalAggregationsShareTheirExchange(SparkSession spark) {
    spark.conf().set("spark.sql.adaptive.enabled", false);
    String lists =
        "(SELECT /*+ REPARTITION(2) */ id %% 3, collect_sequence(reverse_sequence(array(id), 1), id, %d) FROM range(9) GROUP BY 1)";
    Dataset<Row> same = spark.sql(lists.formatted(1) + " UNION ALL " + lists.formatted(1));
    Dataset<Row> different = spark.sql(lists.formatted(1) + " UNION ALL " + lists.formatted(2));

    assertThat(Plans.names(Plans.of(same)))
        .containsOnlyOnce("RaggedFinalAggregate", "ReusedExchange");
    assertThat(Results.of(different)).hasSize(6).contains("0, [[6]]", "0, [[3], [6]]");
  }

  @Test
  void anAggregationPrunesThePartitionsThatItJoins(SparkSession spark, @TempDir Path folder) {
    String path = folder.resolve("facts").toString();
    spark
        .range(0, 4, 1, 1)
        .selectExpr("id", "id AS part")
        .write()
        .partitionBy("part")
        .parquet(path);
    spark.read().parquet(path).createOrReplaceTempView("facts");
    for (boolean adaptive : List.of(true, false)) {
      spark.conf().set("spark.sql.adaptive.enabled", adaptive);
      Dataset<Row> query =
          spark.sql(
              """
              SELECT /*+ BROADCAST(d) */ id, s FROM facts JOIN
                (SELECT int(id % 4) AS k, collect_sequence(lengths_tile(id, 1), id) AS s
                 FROM range(8) WHERE id = 6 GROUP BY 1) d
              ON part = k""");

      assertThat(Results.of(query)).containsExactly("2, [[6]]");
      assertThat(Plans.nodes(Plans.of(query)).filter(FileSourceScanExec.class::isInstance))
          .singleElement()
          .satisfies(scan -> assertThat(scan.metrics().apply("numFiles").value()).isEqualTo(1));
    }
  }

  private static Dataset<Row> cachedNumbers(SparkSession spark, int first) {
    Dataset<Row> rows =
        spark
            .range(first, first + 6)
            .selectExpr("id % 3 AS k", "id")
            .repartition(3, col("k"))
            .cache();
    assertThat(rows.count()).isEqualTo(6);
    return rows;
  }
}
