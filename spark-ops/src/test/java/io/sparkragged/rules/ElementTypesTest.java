package io.sparkragged.rules;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sparkragged.support.Table;
import io.sparkragged.testkit.LocalSpark;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Moving functions take every element type, keep it, and carry NULL elements along. */
@ExtendWith(LocalSpark.class)
class ElementTypesTest {
  private static final String CALLS =
      """
      reverse_sequence(a, n),
      fill_empty_rows(a, d),
      lengths_tile(a, counts),
      lengths_tile(a, n),
      ragged_fill_empty_rows(counts, a, 3, d).output_values,
      sparse_fill_empty_rows(indices, a, array(3, 1), d).output_values
      """;

  private static final String BUILT_IN =
      """
      transform(a, (entry, i) -> a[if(i < n, n - 1 - i, i)]),
      if(a IS NULL OR size(a) = 0, array(d), a),
      flatten(zip_with(a, counts, (entry, count) -> array_repeat(entry, count))),
      if(a IS NULL, NULL, array_repeat(a, n)),
      CASE size(a) WHEN 3 THEN array(a[1], d, a[0], a[2]) WHEN 0 THEN array(d, d, d) END,
      CASE size(a) WHEN 3 THEN array(a[1], d, a[0], a[2]) WHEN 0 THEN array(d, d, d) END
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          true                              | false
          -128Y                             | 127Y
          -32768S                           | 7S
          -2147483648                       | 7
          9223372036854775807L              | -1L
          float('NaN')                      | float('-0.0')
          double('-Infinity')               | 4.9E-324d
          -1.25                             | 9.99
          -12345678901234.5678              | 0.0001
          -1234567890123456789012345.678901 | 0.000001
          '日本語 and more than eight bytes' | ''
          x'00ff80'                         | x''
          date'1969-12-31'                  | date'9999-12-31'
          timestamp'1969-12-31 23:59:59.999999' | timestamp'2026-01-01 00:00:00'
          timestamp_ntz'1969-12-31 23:59:59.999999' | timestamp_ntz'2026-01-01 00:00:00'
          interval '-1-2' year to month     | interval '0-1' year to month
          interval '-1 2:03:04.5' day to second | interval '0 0:00:01' day to second
          named_struct('s', 'a', 'b', true, 'l', array(1)) | named_struct('s', NULL, 'b', NULL, 'l', NULL)
          map('a', array(1, NULL), 'b', NULL) | map()
          array(array('a', NULL), NULL, array()) | array()
          """)
  void typesThatParquetHolds(String x, String y, SparkSession spark) {
    Table.of(lists(pair(spark, x, y))).assertSameAs(CALLS, BUILT_IN);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          NULL                         | NULL
          make_interval(1, 2, 3, 4, 5) | make_interval(0, -1)
          named_struct('same', 1, 'same', 'a') | named_struct('same', 2, 'same', NULL)
          struct()                     | struct()
          """)
  void typesThatOnlyRowsHold(String x, String y, SparkSession spark) {
    Table.withoutScan(lists(pair(spark, x, y))).assertSameAs(CALLS, BUILT_IN);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          parse_json('{"a": [1, "b"]}') | parse_json('1.5')
          'A' COLLATE UTF8_LCASE        | 'b' COLLATE UTF8_LCASE
          """)
  void typesOfSpark4(String x, String y, SparkSession spark) {
    assumeTrue(!spark.version().startsWith("3."));
    Table.of(lists(pair(spark, x, y))).assertSameAs(CALLS, BUILT_IN);
  }

  @Test
  void userDefinedType(SparkSession spark) {
    StructType schema = new StructType().add("x", new Point.Type()).add("y", new Point.Type());
    Row points = RowFactory.create(new Point(1, 2.5), new Point(-3, 0));
    Table.of(lists(spark.createDataFrame(List.of(points), schema))).assertSameAs(CALLS, BUILT_IN);
  }

  /**
   * Spark groups rows by their bytes, so padding and the slots of NULLs must be as it makes them.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          -1Y                               | -2Y
          -1L                               | -2L
          'nine byte'                       | 'a'
          struct(-1, -1S, -1L, -1.5F)       | struct(NULL, -2S, NULL, 2F)
          -1234567890123456789012345.678901 | 0.000001
          struct(-1, true, array(-1S), 1234567890123456789012.5) | struct(NULL, NULL, NULL, NULL)
          """)
  void resultsGroupWithEqualValuesThatSparkMade(String x, String y, SparkSession spark) {
    Table.of(lists(pair(spark, x, y)))
        .assertQueryGives(
            """
            SELECT count(*)
            FROM (SELECT id, %s FROM t UNION ALL SELECT id, %s FROM t) AS u(id, a, b, c, d, e, f)
            GROUP BY id, a, b, c, d, e, f
            """
                .formatted(CALLS, BUILT_IN),
            "2",
            "2",
            "2",
            "2",
            "2");
  }

  private static Dataset<Row> pair(SparkSession spark, String x, String y) {
    return spark.sql("VALUES (array(%s, %s))".formatted(x, y)).selectExpr("col1[0] x", "col1[1] y");
  }

  /** Full, empty and NULL lists of the values {@code x} and {@code y}, and arguments that fit. */
  private static Dataset<Row> lists(Dataset<Row> pair) {
    Dataset<Row> rows =
        pair.selectExpr("explode(sequence(0, 4)) AS id", "x", "y")
            .selectExpr(
                "id",
                """
                CASE id WHEN 0 THEN array(x, NULL, y) WHEN 2 THEN NULL WHEN 3 THEN array(y, y, x)
                ELSE slice(array(x), 1, 0) END AS a
                """,
                "array(x, y, x, NULL, NULL)[id] AS d",
                "array(3, 0, 1, 2, 0)[id] AS n",
                "if(id IN (0, 3), array(2, 0, 2), array()) AS counts",
                "if(id IN (0, 3), array(array(2, 0), array(0, 0), array(2, 0)), array()) AS indices");
    return rows.localCheckpoint();
  }
}
