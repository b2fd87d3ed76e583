package io.sparkragged.rules;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.functions;
import io.sparkragged.support.Results;
import io.sparkragged.support.Table;
import io.sparkragged.testkit.LocalSpark;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The functions that prepare sequences, where Spark's types and analysis come into it. */
@ExtendWith(LocalSpark.class)
class SequenceFunctionsTest {
  @Test
  void aPadIsCastLikeAFillValue(SparkSession spark) {
    Table table =
        Table.of(
            spark,
            "f array<float>, a array<int>, d double",
            "array(1.5), array(1), 2",
            "NULL, NULL, 0.5");
    table.assertGives(
        "pad_sequence(f, 2, 0.1), pad_sequence(a, 2, NULL, 'LEFT'), try_pad_sequence(a, 2, d), pad_sequence(array(), 1, 'x')",
        "[1.5, 0.1], [NULL, 1], [1, 2], ['x']",
        "[0.1, 0.1], [NULL, NULL], NULL, ['x']");
    table.assertFails("pad_sequence(a, 2, d)", "pad_sequence", "0.5", "int");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          double                           | double('NaN')          | double('-0.0')            | 0d
          decimal(30, 2)                   | 1.5                    | 1.50                      | -1.5
          timestamp                        | '2020-01-01'           | '2020-01-01 00:00:00'     | '2020-01-02'
          struct<a array<float>, b string> | (array(0f, NULL), 'x') | (array(float('-0.0'), NULL), 'x') | (array(0f, 0f), 'x')
          """)
  void stripComparesAsSparkDoes(
      String type, String first, String second, String third, SparkSession spark) {
    List<String> values =
        Stream.of(first, second, third, "NULL")
            .map(value -> "CAST(" + value + " AS " + type + ")")
            .toList();
    String[] pairs =
        values.stream().flatMap(x -> values.stream().map(y -> x + ", " + y)).toArray(String[]::new);
    Table.of(spark, "x " + type + ", y " + type, pairs)
        .assertSameAs("size(strip_padding(array(x, x), y))", "if(x <=> y, 0, 2)");
  }

  @Test
  void stripRefusesCollatedStrings(SparkSession spark) {
    Assumptions.assumeTrue(spark.catalog().functionExists("collate"), "Spark has collations");
    BadCalls.assertWrongCall(
        spark, "strip_padding(array(collate(text, 'UTF8_LCASE')), NULL)", "collation");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          pad_sequence(a, -1, 0)                   | at least 0
          pad_sequence(a, 3, 'x')                  | does not fit
          pad_sequence(a, 3, 0, 'middle')          | 'right', 'left'
          pad_sequence(a, 3, 0, NULL)              | 'right', 'left'
          truncate_sequence(a, 3, text)            | 'first', 'last'
          truncate_sequence(a)                     | [, keep = 'first']
          sequence_mask(1.5, 3)                    | an integer
          strip_padding(array(map(1, 2)), NULL)    | <=>
          sliding_windows(a, 2, step => 0)         | at least 1
          hash_bucket(a, 0)                        | at least 1
          hash_bucket(array(1.5), 2)               | values holds 1.5
          hash_bucket(array(true), 2)              | integers
          row_splits(a)                            | at least 2 deep
          """)
  void wrongCallsFailAtAnalysis(String call, String named, SparkSession spark) {
    BadCalls.assertWrongCall(spark, call, named);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          pad_sequence(a, a[0] * 1000000000000, 0)                | 5000000000000 | maxRowElements
          sequence_mask(1, a[0] * 1000000000000)                  | 5000000000000 | maxRowElements
          sliding_windows(sequence(1, 99999), a[0] * 10000)       | 2500000000    | maxRowElements
          from_value_rowids(a, a, 5000000000000)                  | 5000000000000 | maxRowElements
          from_value_rowids(a, reverse(a), 7)                     | rowids[1] is 5 | at least 6
          from_row_splits(a, array(0, 7))                         | 7             | 2 entries
          from_row_lengths(a, a)                                  | 11            | 2 entries
          hash_bucket(text, -a[0])                                | -5            | at least 1
          """)
  void badDataFailsTheTask(String call, String value, String bound, SparkSession spark) {
    BadCalls.assertBadData(spark, call, value, bound);
  }

  @Test
  void javaTakesOptionsAsStrings(SparkSession spark) {
    Dataset<Row> rows =
        spark
            .sql("SELECT array(1, 2, 3) AS a")
            .select(
                functions.pad_sequence(col("a"), 4, 0, "left", "last"),
                functions.truncate_sequence(col("a"), 1, "last"),
                functions.sliding_windows(col("a"), 2));
    assertThat(Results.of(rows)).containsExactly("[0, 1, 2, 3], [3], [[1, 2], [2, 3]]");
  }
}
