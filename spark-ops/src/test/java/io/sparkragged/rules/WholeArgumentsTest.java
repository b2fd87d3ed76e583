package io.sparkragged.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.support.Plans;
import io.sparkragged.support.Table;
import io.sparkragged.testkit.LocalSpark;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a function needs integers, it takes whole numbers of any type. */
@ExtendWith(LocalSpark.class)
class WholeArgumentsTest {
  private static final String CALLS =
      """
      hash_bucket(N, 1000), hash_bucket(array(array(N), NULL), N + 1), reverse_sequence(a, N),
      try_reverse_sequence(a, N), sequence_mask(N, 3), try_sequence_mask(N, 3), pad_sequence(a, N, 0),
      lengths_tile(a, L), ragged_gather(a, L), segment_reduce(a, L, 'sum'),
      sample_negatives(L, N, 0, 9, N), indexed_slices(L, a, array(3)),
      slices_coalesce(named_struct('values', a, 'Indices', L, 'dense_shape', array(N + 1))),
      try_slices_scale(IF(N = 0, NULL, named_struct('indices', L, 'values', a, 'dense_shape', array(3))), 2),
      random_mask(L, 1, 7, 1, random_rate => 1, low => N, high => 9),
      transform(L, x -> hash_bucket(x, 1000))
      """;

  @ParameterizedTest
  @ValueSource(strings = {"float", "double", "decimal(20,0)", "decimal(9,2)"})
  void giveWhatIntegersGive(String type, SparkSession spark) {
    Table.of(
            spark,
            "a array<int>, n bigint, l array<bigint>, x %1$s, xs array<%1$s>".formatted(type),
            "array(5, 6, 7), 2, array(2, 0, 2), 2, array(2, 0, 2)",
            "array(), 0, array(), -0D, array()",
            "array(5), NULL, NULL, NULL, NULL")
        .assertSameAs(calls("x", "xs"), calls("n", "l"));
  }

  @Test
  void constantsAndOptionsAreTakenToo(SparkSession spark) {
    Table table = Table.of(spark, "a array<int>, x double", "array(5, 6), 1");
    table.assertGives(
        "pad_sequence(array(a), array(1.0, 3.0), 0), hash_bucket(17850.0, 1e6) = hash_bucket(17850, 1000000)",
        "[[5, 6, 0]], true");
    table.assertQueryGives(
        """
        SELECT collect_sequence(x, id, 1.0),
          slices_agg(named_struct('indices', array(x), 'values', array(4), 'dense_shape', array(2.0)), 'sum')
        FROM t GROUP BY hash_bucket(x, 5)
        """,
        "[1.0], {[1], [4], [2]}");
  }

  @Test
  void idsPastBigintAreHashedAsTheirDigits(SparkSession spark) {
    Table table = Table.of(spark, "u decimal(20,0)", "18446744073709551615", "9007199254740993");
    table.assertSameAs("hash_bucket(u, 1000000007)", "hash_bucket(string(u), 1000000007)");
    table.assertFails("slice_sequence(array(1), u)", "start holds 18446744073709551615", "bigint");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          double(a[0] + 0.5)                   | holds 5.5                   | not an integer
          CAST(a[0] / 4 AS decimal(30, 5))     | holds 1.25                  | not an integer
          a[0] * double("NaN")                 | holds NaN                   | not an integer
          float(a[0] * double("-inf"))         | holds -Infinity             | not an integer
          double(a[0] + 9007199254740987)      | holds 9.007199254740992E15  | lost digits
          float(-16777211 - a[0])              | holds -1.6777216E7          | lost digits
          """)
  void anyOtherNumberIsBadData(String number, String named, String reason, SparkSession spark) {
    BadCalls.assertBadData(spark, "hash_bucket(array(NULL, " + number + "), 9)", named, reason);
    // A NULL in its place would give a mask.
    BadCalls.assertBadData(spark, "sequence_mask(" + number + ", 2)", named, reason);
  }

  @Test
  void aBadRowLeavesItsNeighboursAlone(SparkSession spark) {
    Table table = Table.of(spark, "x double", "1", "0.5", "NULL", "2");
    String slices =
        "named_struct('values', array(3, 4), 'indices', array(0, x), 'dense_shape', array(3))";
    table.assertGives(
        "try_sequence_mask(x, 1), IF(x > 0.5, lengths_range(array(x)), NULL), try_slices_norm(%s)"
            .formatted(slices),
        "[true], [0], 5.0",
        "NULL, NULL, NULL",
        "[false], NULL, NULL",
        "[true], [0, 1], 5.0");
    table.assertFails(
        "slices_norm(IF(x > 0, %s, NULL))".formatted(slices), "slices_norm: s.indices holds 0.5");
  }

  @Test
  void theConversionIsBatchedAndUnnamed(SparkSession spark) {
    Dataset<Row> rows = spark.range(3).selectExpr("id", "double(id) AS x").repartition(1);
    Dataset<Row> converted = rows.selectExpr("hash_bucket(x, 9)");
    assertThat(converted.columns()).containsExactly("hash_bucket(x, 9)");
    assertThat(Plans.batchOperators(converted))
        .singleElement()
        .asString()
        .contains("hash_bucket(converted(x");
    assertThat(Plans.of(rows.selectExpr("hash_bucket(id, 9)")).toString())
        .doesNotContain("converted");
  }

  private static String calls(String number, String list) {
    return CALLS.replaceAll("\\bN\\b", number).replaceAll("\\bL\\b", list);
  }
}
