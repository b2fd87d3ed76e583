package io.sparkragged.rules;

import static io.sparkragged.testkit.DataFrameAssert.assertThatDataFrame;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.support.Failures;
import io.sparkragged.support.Plans;
import io.sparkragged.support.Results;
import io.sparkragged.testkit.LocalSpark;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** {@code collect_sequence} against Spark's own sort of structs. */
@ExtendWith(LocalSpark.class)
class CollectSequenceTest {
  /** Each takes a whole number, which may be NULL, to a value of some type. */
  private static final List<String> VALUES =
      List.of(
          "X * 4294967297L",
          "tinyint(X)",
          "X > 0",
          "if(X = 3, float('NaN'), float(X / 3))",
          "if(X = -3, double('-inf'), X / 7d)",
          "CAST(X * 1e19 AS decimal(30, 2))",
          "timestamp_seconds(X)",
          "substr(concat('é', chr(0), 'a', chr(0), chr(0), 'b'), pmod(X, 3) + 1, abs(X))",
          "array_repeat(nullif(X, 2), pmod(X, 3))",
          "if(X = 1, NULL, named_struct('a', X > 1, 'b', array(string(X)), 'c', NULL))");

  @Test
  void equalsASortOfKeysAndValuesOfEveryType(SparkSession spark) {
    spark.conf().set("spark.sql.shuffle.partitions", 2);
    spark.conf().set("spark.ragged.batchRows", 7);
    List<String> ours = new ArrayList<>();
    List<String> sorted = new ArrayList<>();
    for (int i = 0; i < VALUES.size(); i++) {
      String value = VALUES.get(i).replace("X", "v");
      String key = VALUES.get((i + 3) % VALUES.size()).replace("X", "o");
      String all =
          "sort_array(collect_list(named_struct('k', %s, 'v', %s))).v".formatted(key, value);
      ours.add("collect_sequence(%s, %s), collect_sequence(%1$s, %2$s, 9)".formatted(value, key));
      sorted.add("%s, slice(%1$s, -least(int(count(*)), 9), 9)".formatted(all));
    }
    spark
        .range(0, 400, 1, 3)
        .selectExpr(
            "if(id < 3, 9, id % 3) AS k",
            "nullif(hash(id) % 6, 5) AS v", "nullif(hash(id, 1) % 6, 5) AS o")
        .createOrReplaceTempView("events");
    String query = "SELECT %s FROM events GROUP BY k ORDER BY k";
    List<Row> expected = spark.sql(query.formatted(String.join(", ", sorted))).collectAsList();
    String text = query.formatted(String.join(", ", ours));
    assertThatDataFrame(spark.sql(text)).hasRows(expected);
    spark.conf().set("spark.ragged.maxAggregateBytes", "20k");
    assertThatDataFrame(spark.sql(text)).hasRows(expected);
    spark.conf().set("spark.ragged.vectorized", false);
    assertThatDataFrame(spark.sql(text)).hasRows(expected);
  }

  /** Half of the events have the key 0, which turns hot. The others travel in blocks. */
  @Test
  void keysOfEveryTypeMeetAcrossBlocksAndStates(SparkSession spark) {
    spark.conf().set("spark.sql.shuffle.partitions", 3);
    spark.conf().set("spark.ragged.batchRows", 2);
    spark
        .range(0, 600, 1, 3)
        .selectExpr("id", "if(id % 2 = 0, 0, nullif(hash(id) % 40, 5)) AS k")
        .createOrReplaceTempView("events");
    String keys = VALUES.stream().map(key -> key.replace("X", "k")).collect(joining(", "));
    String query =
        """
        SELECT %s, %%s, count(*), sum(1e20BD * k), avg(id) FILTER (WHERE id > 99), min(k), max(id / 2)
        FROM events GROUP BY %1$s"""
            .formatted(keys);
    List<Row> expected =
        spark
            .sql(query.formatted("reverse(slice(sort_array(collect_list(id), false), 1, 3))"))
            .collectAsList();
    for (String memory : List.of("1g", "1k")) {
      spark.conf().set("spark.ragged.maxAggregateBytes", memory);
      Dataset<Row> ours = spark.sql(query.formatted("collect_sequence(id, id, 3)"));
      assertThatDataFrame(ours).inAnyOrder().hasRows(expected);
      assertThat(Plans.batchOperators(ours)).hasSize(2);
    }
  }

  @Test
  void aBlockOfManyKeysDoesNotPassForOneRow(SparkSession spark) {
    spark.conf().set("spark.sql.adaptive.enabled", true);
    spark.conf().set("spark.sql.shuffle.partitions", 1);
    String lists =
        "SELECT id % 9 AS k, collect_sequence(id, id) AS s FROM range(0, 90, 1, 2) WHERE id < 45 GROUP BY 1";
    Dataset<Row> all = spark.sql(lists);
    assertThat(all.collectAsList()).hasSize(9);
    assertThat(Plans.batchOperators(all))
        .extracting(node -> node.metrics().apply("numOutputRows").value())
        .containsExactlyInAnyOrder(9L, 1L);
    assertThat(spark.sql(lists + " LIMIT 3").selectExpr("max(s)", "count(*)").head().getLong(1))
        .isEqualTo(3);
    assertThat(spark.sql(lists + " LIMIT 3").collectAsList()).hasSize(3);
    assertThat(spark.sql(lists + " ORDER BY s DESC").collectAsList())
        .extracting(row -> row.getLong(0))
        .containsExactly(8L, 7L, 6L, 5L, 4L, 3L, 2L, 1L, 0L);
    assertThat(spark.sql(lists).selectExpr("size(s)").distinct().collectAsList()).hasSize(1);
  }

  @Test
  void keysEndUpWhereAJoinLooksForThem(SparkSession spark) {
    spark.conf().set("spark.sql.shuffle.partitions", 7);
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
    for (String key :
        List.of("X", "int(X)", "timestamp_seconds(X)", "repeat('é', int(X))", "X / 2")) {
      spark.conf().set("spark.sql.adaptive.enabled", key.length() % 2 == 0);
      Dataset<Row> joined =
          spark.sql(
              """
              SELECT count(*), sum(size(s)) FROM range(0, 100, 1, 2) JOIN
                (SELECT %s AS k, collect_sequence(id, id) AS s FROM range(0, 900, 1, 2) GROUP BY 1)
                ON %s = k"""
                  .formatted(key.replace("X", "(id % 100)"), key.replace("X", "id")));
      assertThat(Results.of(joined)).containsExactly("100, 900");
    }
    Dataset<Row> pairs =
        spark.sql(
            """
            SELECT size(collect_sequence(id, id)) AS n FROM range(0, 900, 1, 2)
            GROUP BY nullif(id % 9, 0), string(nullif(id % 10, 0)), date_from_unix_date(int(id % 3))""");
    assertThat(Results.of(pairs)).hasSize(90).containsOnly("10");
  }

  @Test
  void slidingFramesEqualSparksOwn(SparkSession spark) {
    spark.conf().set("spark.sql.shuffle.partitions", 2);
    spark
        .range(0, 300, 1, 2)
        .selectExpr(
            "id",
            "if(id < 3, 10 + id, id % 4) AS k",
            "nullif(hash(id) % 20, 5) AS t",
            "string(hash(id, 1) % 9) AS v")
        .createOrReplaceTempView("events");
    List<String> windows =
        List.of(
            "t, id ROWS 4 PRECEDING",
            "id ROWS BETWEEN 9 PRECEDING AND 2 PRECEDING",
            "id ROWS BETWEEN 2 FOLLOWING AND 30 FOLLOWING",
            "t DESC RANGE BETWEEN 3 PRECEDING AND 1 FOLLOWING",
            "t RANGE BETWEEN 2 PRECEDING AND 2 PRECEDING",
            "t RANGE CURRENT ROW");
    List<String> ours = new ArrayList<>();
    List<String> sorted = new ArrayList<>();
    for (String window : windows) {
      String over = " OVER (PARTITION BY k ORDER BY " + window + ")";
      ours.add("collect_sequence(v, t)%s, collect_sequence(id, id, 3)%1$s".formatted(over));
      sorted.add(
          "sort_array(collect_list(struct(t, v))%s).v, reverse(slice(sort_array(collect_list(id)%1$s, false), 1, 3))"
              .formatted(over));
    }
    String query = "SELECT id, %s FROM events";
    List<Row> expected = spark.sql(query.formatted(String.join(", ", sorted))).collectAsList();
    for (String batchBytes : List.of("8m", "1k")) {
      spark.conf().set("spark.ragged.batchBytes", batchBytes);
      Dataset<Row> slid = spark.sql(query.formatted(String.join(", ", ours)));
      assertThatDataFrame(slid).inAnyOrder().hasRows(expected);
      assertThat(Plans.batchOperators(slid)).hasSize(2 * windows.size());
    }
  }

  @Test
  void aHotKeyHoldsOnlyItsLastValues(SparkSession spark) {
    Dataset<Row> query =
        spark.sql(
            "SELECT collect_sequence(repeat('x', int(id % 3)), id, 2) FROM range(0, 500000, 1, 1)");
    assertThat(Results.of(query)).containsExactly("['', 'x']");
    assertThat(Plans.batchOperators(query))
        .hasSize(2)
        .allSatisfy(
            node -> assertThat(node.metrics().apply("peakMemory").value()).isBetween(1L, 200_000L));
  }

  @Test
  void edgesAndWrongCalls(SparkSession spark) {
    assertThat(
            Results.of(
                spark.sql(
                    "SELECT collect_sequence(id, id, 0), collect_sequence(id, id) FILTER (WHERE id > 9), collect_sequence(-0d, 1, 1) FROM range(3)")))
        .containsExactly("[], [], [-0.0]");
    Failures.assertFails(
        "a map",
        () -> spark.sql("SELECT collect_sequence(map(1, 2), 1)"),
        List.of("collect_sequence", "map", "order"));
    Failures.assertFails(
        "a length",
        () -> spark.sql("SELECT collect_sequence(1, 1, -7)"),
        List.of("collect_sequence", "-7"));
  }

  @Test
  void holdsEveryDepthToTheLimit(SparkSession spark) {
    spark.conf().set("spark.sql.shuffle.partitions", 1);
    spark.conf().set("spark.ragged.maxRowElements", 12);
    String query =
        """
        SELECT size(collect_sequence(struct('x', id > 1, NULL, array_repeat(array(id, NULL), 2)), id, %d))
        FROM range(20) GROUP BY id %% 2
        """;
    for (boolean vectorized : List.of(true, false)) {
      spark.conf().set("spark.ragged.vectorized", vectorized);
      assertThat(Results.of(spark.sql(query.formatted(3)))).containsExactly("3", "3");
      Failures.assertFails(
          "16 numbers in 4 values",
          () -> Results.of(spark.sql(query.formatted(4))),
          List.of("collect_sequence", "16", "12"));
    }
  }
}
