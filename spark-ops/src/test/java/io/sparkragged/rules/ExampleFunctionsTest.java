package io.sparkragged.rules;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.functions;
import io.sparkragged.support.Plans;
import io.sparkragged.support.Results;
import io.sparkragged.support.Table;
import io.sparkragged.testkit.LocalSpark;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The functions that make training examples, where Spark's types and analysis come into it. */
@ExtendWith(LocalSpark.class)
class ExampleFunctionsTest {
  @Test
  void anArgumentThatIsLeftOutIsNoNull(SparkSession spark) {
    Table.of(spark, "a array<int>", "array(7, 8)")
        .assertGives(
            """
            next_item_examples(a, 3, last => 1), next_item_examples(a, 3, 1, NULL, 1),
            random_mask(a, 1, 0, 1, ignore => -1).values, random_mask(a, 1, 0, 1, NULL, -1).values,
            slice_sequence(a, 1), slice_sequence(a, 1, NULL), hash_bucket(a, 1, NULL),
            random_mask(a, 1, NULL, 1), sample_negatives(NULL, 1, 0, 9, 1), split_by_gap(a, NULL, NULL)
            """,
            "[{1, [7], 8}], NULL, [0, 0], NULL, [8], NULL, NULL, NULL, NULL, NULL");
  }

  @Test
  void javaLeavesOutAnArgumentWithNull(SparkSession spark) {
    Dataset<Row> rows = spark.sql("SELECT array(7, 8, 9) AS a");
    Column a = col("a");
    assertThat(
            Results.of(
                rows.select(
                    functions.next_item_examples(a, 1, 1, null, 1),
                    functions.random_mask(a, 1.0, 0, lit(1), null, null, 1.0).getField("values"),
                    functions.sample_negatives(a, 1, 7, 11, lit(1), "log_uniform"))))
        .containsExactly("[{2, [8], 9}], [7, 8, 9], [10]");
    assertThat(rows.select(functions.hash_bucket(a, 5)).columns())
        .containsExactly("hash_bucket(a, 5)");
  }

  @Test
  void untypedListsAreEmpty(SparkSession spark) {
    assertThat(
            Results.of(
                spark.sql(
                    """
                    SELECT next_item_examples(array(), 1, times => array()), lengths_range(array()),
                      split_by_gap(array(), array(), INTERVAL 1 DAY), sample_negatives(array(), 1, 4, 5, 1),
                      random_mask(array(), 1, 'x', 1, array(), NULL), pad_sequence(array(), array(1, 2), 0)""")))
        .containsExactly("[], [], [], [4], NULL, [[0, 0]]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          date_from_unix_date(int(X))                 | INTERVAL 47 HOURS
          CAST(timestamp_seconds(X) AS timestamp_ntz) | INTERVAL 1 SECOND
          make_dt_interval(0, int(X))                 | INTERVAL 1 HOUR
          100000000000000000000BD + X                 | 1
          X + 9007199254740992L                       | 1.5
          float(X / 4)                                | 0.25
          """)
  void timesOfEveryTypeAreComparedExactly(String time, String gap, SparkSession spark) {
    Dataset<Row> rows =
        spark.sql(
            "SELECT 0 AS id, array(6, 7, 8, 9) AS a, transform(array(0, 1, 1, 3), X -> %s) AS s"
                .formatted(time));
    Table.of(rows)
        .assertGives(
            "split_by_gap(a, s, %s), next_item_examples(a, 9, times => s).history".formatted(gap),
            "[[6, 7, 8], [9]], [[6], [6], [6, 7, 8]]");
  }

  @Test
  void sessionsAreThoseOfSparksSessionWindow(SparkSession spark) {
    spark.conf().set("spark.sql.shuffle.partitions", 1);
    spark
        .range(0, 200, 1, 1)
        .selectExpr("id", "id % 3 AS k", "timestamp_seconds(pmod(hash(id), 200)) AS at")
        .createOrReplaceTempView("events");
    String ours =
        """
        SELECT sort_array(session) FROM (
          SELECT explode(split_by_gap(collect_sequence(id, at), collect_sequence(at, at), INTERVAL 3 SECONDS)) AS session
          FROM events GROUP BY k)""";
    String sparks =
        "SELECT sort_array(collect_list(id)) FROM events GROUP BY k, session_window(at, '3 seconds')";
    assertThat(Results.of(spark.sql(ours)))
        .hasSizeGreaterThan(20)
        .containsExactlyInAnyOrderElementsOf(Results.of(spark.sql(sparks)));
  }

  @Test
  void whatStandsAmongTheValuesIsCastToTheirType(SparkSession spark) {
    Table table = Table.of(spark, "a array<tinyint>, m int", "array(1, 2), 0", "array(1, 2), 300");
    table.assertGives(
        "try_random_mask(a, 0.5, m, 1, array(1L), -100), try_random_mask(a, 1, 0, 1, array(m)).values",
        "{[1, 0], [1], [-100, 2]}, [0, 0]",
        "NULL, NULL");
    table.assertFails("random_mask(a, 0.5, m, 1)", "random_mask", "300", "tinyint");
  }

  @Test
  void theLengthsSayHowManyAxesArePadded(SparkSession spark) {
    Table.of(
            spark,
            "a array<array<int>>, shape array<int>",
            "array(array(1, 2, 3), NULL), array(3, 2)")
        .assertGives(
            """
            pad_sequence(a, shape, 0), pad_sequence(a, array(3, 1), NULL, 'left', 'last'),
            pad_sequence(a, array(3), array(0)), pad_sequence(a, array(0, 5000000000000), 0)
            """,
            "[[1, 2], [0, 0], [0, 0]], [[NULL], [3], [NULL]], [[1, 2, 3], NULL, [0]], []");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"inline(next_item_examples(a, 100))", "explode(chunk_sequence(a, 100, 99))"})
  void explodedResultsAreMadeAFewRowsAtATime(String call, SparkSession spark) {
    spark.conf().set("spark.ragged.batchBytes", "256k");
    Dataset<Row> query =
        spark.range(0, 100, 1, 1).selectExpr("sequence(id, id + 199) AS a").selectExpr(call);
    assertThat(query.queryExecution().toRdd().count()).isGreaterThan(10_000);
    assertThat(Plans.batchOperators(query))
        .singleElement()
        .satisfies(
            node -> assertThat(node.metrics().apply("peakMemory").value()).isBetween(1L, 1L << 20));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          slice_sequence(a, 0, 1.5)                          | an integer
          chunk_sequence(a, 0)                               | at least 1
          chunk_sequence(a, 17, 17)                          | below 17
          chunk_sequence(a, 2, anchor => 'middle')           | 'start', 'end'
          next_item_examples(a, 3, last => -7)               | -7
          next_item_examples(a, 3, times => array(text))     | timestamps
          split_by_gap(a, a, 0.0)                            | above 0
          split_by_gap(a, a, INTERVAL 1 DAY)                 | a number
          split_by_gap(a, array(now()), 30)                  | day-time interval
          split_by_gap(a, array(now()), INTERVAL 1 MONTH)    | day-time interval
          split_by_gap(a, array(now()), INTERVAL -1 SECOND)  | is -1 seconds but must be above 0
          lengths_range(array(1, -7))                        | lengths[1] is -7
          sample_negatives(a, 17, 0, 16, 1)                  | only 16
          sample_negatives(a, a[0], 9, 3, 1)                 | at least low
          sample_negatives(a, 1, 0, 9, text)                 | seed
          sample_negatives(a, 1, 0, 9, 1, 'zipf')            | 'log_uniform'
          random_mask(a, 1.5, 0, 1)                          | 1.5
          random_mask(a, 0.5, 0, 1, 7)                       | array<int>
          random_mask(array(map(1, 2)), 1, NULL, 1, array()) | <=>
          random_mask(a, 0.5, 0, 1, random_rate => 0.1)      | low and high
          random_mask(array(text), 1, '', 1, random_rate => 1, low => 0, high => 9)            | integers
          random_mask(a, 1, 0, 1, random_rate => 1, low => 0, high => 5000000000)              | 2147483647
          random_mask(a, 1, 0, 1, keep_rate => 0.5, random_rate => 0.75, low => 0, high => 9)  | 1.25
          hash_bucket(a, 2, 9223372036854775807)             | overflow
          pad_sequence(a, array(2, 2), 0)                    | at least 2 deep
          pad_sequence(a, array(), 0)                        | 0 entries
          pad_sequence(array(a), array(2, NULL), 0)          | length[1] is NULL
          collect_sequence(a, 1, ignore_nulls => text = '')  | constant boolean
          """)
  void wrongCallsFailAtAnalysis(String call, String named, SparkSession spark) {
    BadCalls.assertWrongCall(spark, call, named);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          next_item_examples(sequence(1, 100000), a[0] * 100000)         | 4999950000    | maxRowElements
          chunk_sequence(sequence(1, 99999), a[0] * 10000, 49999)        | 2500000000    | maxRowElements
          lengths_range(array(a[0] * 1000000000000))                     | 5000000000000 | maxRowElements
          sample_negatives(a, 5000000000000, 0, 9000000000000, 1)        | 5000000000000 | maxRowElements
          pad_sequence(array(a), array(a[0] * 10000, 100000), 0)         | 5000000000    | maxRowElements
          pad_sequence(array(a), slice(a, 1, 1), 0)                      | 1 entries     | has 2
          next_item_examples(a, 3, times => array(1, NULL))              | times[1]      | NULL
          next_item_examples(a, 3, times => array(1))                    | 2 entries     | times has 1
          split_by_gap(a, array(now(), now()), make_dt_interval(0, 0, 0, 2.5 - a[0])) | is -2.5 seconds | above 0
          split_by_gap(a, array(DATE'2024-03-02', DATE'2024-03-01'), INTERVAL 1 DAY) | is 2024-03-01 | 2024-03-02
          sample_negatives(a, 3, 4, 8, 1)                                | count is 3    | only 2
          random_mask(a, a[0], 0, 1)                                     | rate is 5     | 0 to 1
          """)
  void badDataFailsTheTask(String call, String value, String bound, SparkSession spark) {
    BadCalls.assertBadData(spark, call, value, bound);
  }
}
