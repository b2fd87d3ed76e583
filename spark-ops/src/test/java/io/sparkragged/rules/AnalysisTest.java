package io.sparkragged.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.support.Failures;
import io.sparkragged.support.Results;
import io.sparkragged.support.Table;
import io.sparkragged.testkit.LocalSpark;
import java.util.List;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a user meets before any row is read: names, descriptions and wrong calls. */
@ExtendWith(LocalSpark.class)
class AnalysisTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "reverse_sequence",
        "fill_empty_rows",
        "fill_empty_rows_grad",
        "ragged_fill_empty_rows",
        "sparse_fill_empty_rows",
        "ragged_fill_empty_rows_grad",
        "lengths_tile",
        "lengths_tile_grad"
      })
  void aFunctionAndItsTwinDescribeThemselves(String function, SparkSession spark) {
    for (String name : List.of(function, "try_" + function)) {
      assertThat(String.join("\n", Results.of(spark.sql("DESCRIBE FUNCTION EXTENDED " + name))))
          .contains("Usage:", name + "(", "Examples:")
          .doesNotContain("_FUNC_", "N/A");
    }
  }

  @Test
  void argumentsCanBeNamedInAnyOrder(SparkSession spark) {
    Table.of(spark, "a array<array<int>>", "array(array(1, 2), array(3, 4))")
        .assertGives(
            """
            reverse_sequence(a, 2, seq_axis => 2),
            REVERSE_SEQUENCE(a, array(2, 1), batch_axis => 1, seq_axis => 0),
            try_reverse_sequence(a, array(2, 1), batch_axis => 0)
            """,
            "[[2, 1], [4, 3]], [[3, 2], [1, 4]], [[2, 1], [3, 4]]");
  }

  @Test
  void lengthsTakeAnyIntegerTypeAndNull(SparkSession spark) {
    Table.of(spark, "a array<int>", "array(1, 2)")
        .assertGives(
            """
            reverse_sequence(a, 2Y), reverse_sequence(a, 2S), lengths_tile(a, array(0L, 2L)),
            reverse_sequence(a, NULL), reverse_sequence(NULL, 1), lengths_tile(a, NULL),
            lengths_tile(array(), array())
            """,
            "[2, 1], [2, 1], [2, 2], NULL, NULL, NULL, []");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          reverse_sequence(n, n)                       | int
          reverse_sequence(a, text)                    | string
          reverse_sequence(a, 1.5d)                    | length holds 1.5
          reverse_sequence(a)                          | length
          reverse_sequence(a, n, 1, 0, 0)              | 5
          reverse_sequence(a, n, 41)                   | 41
          reverse_sequence(a, n, n)                    | seq_axis
          reverse_sequence(a, n, axis => 1)            | axis
          reverse_sequence(a, n, 1, seq_axis => 1)     | seq_axis
          reverse_sequence(array(a), a, 1, 1)          | axis
          try_reverse_sequence(a, text)                | string
          fill_empty_rows(text, 0)                     | string
          fill_empty_rows(a, a)                        | array<int>
          fill_empty_rows_grad(array(text), a)         | string
          ragged_fill_empty_rows(array(text), a, 1, 0) | string
          sparse_fill_empty_rows(a, a, a, 0)           | indices
          ragged_fill_empty_rows_grad(a, n)            | grad_values
          lengths_tile(n, a)                           | int
          lengths_tile(a, array(1.5d))                 | lengths holds 1.5
          lengths_tile_grad(array(text), n)            | string
          """)
  void aWrongCallFailsAtAnalysis(String call, String named, SparkSession spark) {
    Dataset<Row> rows = spark.sql("SELECT array(1) AS a, 1 AS n, 'x' AS text");
    List<String> words = List.of(call.substring(0, call.indexOf('(')), named);
    assertThat(Failures.assertFails(call, () -> rows.selectExpr(call), words))
        .isInstanceOf(AnalysisException.class);
  }

  @Test
  void aViewKeepsItsCall(SparkSession spark) {
    spark.sql("CREATE TEMPORARY VIEW tiled AS SELECT lengths_tile(id, 2) AS copies FROM range(2)");
    assertThat(Results.of(spark.table("tiled"))).containsExactly("[0, 0]", "[1, 1]");
  }
}
