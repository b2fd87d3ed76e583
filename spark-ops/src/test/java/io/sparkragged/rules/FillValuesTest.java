package io.sparkragged.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.support.Failures;
import io.sparkragged.support.Table;
import io.sparkragged.testkit.LocalSpark;
import java.util.List;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A fill value is cast to the element type, and one that does not fit is an error. */
@ExtendWith(LocalSpark.class)
class FillValuesTest {
  @Test
  void constantsAreCast(SparkSession spark) {
    Table.of(
            spark,
            "f array<float>, b array<tinyint>, d array<decimal(5,2)>, nested array<array<float>>",
            "array(), array(), array(), array()")
        .assertSameAs(
            """
            fill_empty_rows(f, 0), fill_empty_rows(f, 0.1), fill_empty_rows(f, 0.1d),
            fill_empty_rows(b, 127), fill_empty_rows(b, 2.0), fill_empty_rows(d, 1),
            fill_empty_rows(nested, array(0, 0.5)),
            ragged_fill_empty_rows(b, f, 1, 0.1).output_values
            """,
            """
            array(0f), array(0.1f), array(0.1f),
            array(127Y), array(2Y), array(CAST(1 AS decimal(5,2))),
            array(array(0f, 0.5f)),
            array(0.1f)
            """);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          int          | 0.5          | 0.5
          int          | 'x'          | x
          int          | double('NaN') | NaN
          tinyint      | 300          | 300
          decimal(5,2) | 1234.5       | 1234.5
          decimal(5,2) | 0.125        | 0.125
          string       | 0            | string
          array<int>   | array(0.5)   | 0.5
          """)
  void aConstantThatDoesNotFitFailsAtAnalysis(
      String element, String fill, String named, SparkSession spark) {
    String query =
        "SELECT fill_empty_rows(a, %s) FROM (SELECT CAST(NULL AS array<%s>) AS a)"
            .formatted(fill, element);
    assertThat(
            Failures.assertFails(query, () -> spark.sql(query), List.of("fill_empty_rows", named)))
        .isInstanceOf(AnalysisException.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aColumnIsCheckedForEachRow(boolean ansi, SparkSession spark) {
    spark.conf().set("spark.sql.ansi.enabled", ansi);
    Table table =
        Table.of(
            spark,
            "a array<int>, fraction double, wide bigint",
            "array(), 2, 3",
            "array(), 0.5, 5000000000",
            "array(), NULL, NULL");
    table.assertFails("fill_empty_rows(a, fraction)", "fill_empty_rows", "0.5");
    table.assertFails("fill_empty_rows(a, wide)", "fill_empty_rows", "5000000000");
    table.assertGives(
        "try_fill_empty_rows(a, fraction), try_fill_empty_rows(a, wide)",
        "[2], [3]",
        "NULL, NULL",
        "[NULL], [NULL]");
  }

  @Test
  void theFillsTypeChoosesTheLevel(SparkSession spark) {
    Table.of(spark, "a array<array<int>>", "array()", "array(array(), NULL)", "NULL")
        .assertGives(
            """
            fill_empty_rows(a, NULL), fill_empty_rows(a, array()),
            fill_empty_rows(a, CAST(NULL AS int)), fill_empty_rows(a, 7L)
            """,
            "[NULL], [[]], [], []",
            "[[], NULL], [[], NULL], [[NULL], [NULL]], [[7], [7]]",
            "[NULL], [[]], NULL, NULL");
  }

  @Test
  void aNullFillMakesTheElementsNullable(SparkSession spark) {
    Table.withoutScan(spark.range(2).selectExpr("id", "array_repeat(id, int(id)) AS a"))
        .assertGives(
            "fill_empty_rows(a, NULL), fill_empty_rows(a, NULL)[0] IS NULL",
            "[NULL], true",
            "[1], false");
  }

  @Test
  void aConversionThatWouldLoseSomethingIsRefused(SparkSession spark) {
    Table table =
        Table.of(spark, "maps array<map<int, int>>, times array<timestamp>", "array(), array()");
    table.assertFails("fill_empty_rows(maps, map('1', 1, '01', 2))", "fill_empty_rows", "01");
    table.assertFails(
        "fill_empty_rows(times, '2020-01-01 00:00:00.1234567')", "fill_empty_rows", "1234567");
  }
}
