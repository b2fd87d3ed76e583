package io.sparkragged.rules;

import static io.sparkragged.testkit.DataFrameAssert.assertThatDataFrame;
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
