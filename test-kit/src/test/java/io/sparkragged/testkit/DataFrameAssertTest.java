package io.sparkragged.testkit;

import static io.sparkragged.testkit.DataFrameAssert.assertThatDataFrame;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(LocalSpark.class)
class DataFrameAssertTest {
  private SparkSession spark;

  @BeforeEach
  void setUp(SparkSession spark) {
    this.spark = spark;
  }

  @Test
  void awkwardValuesEqualThemselves() {
    String value =
        """
        named_struct('f', array(float('NaN'), NULL, float('-inf')), 'b', array(x'00ff', NULL),
          'm', map(array(x'01'), array(double('NaN')), array(), NULL), 'd', 1.50, 't', date'2020-01-02')
        """;
    DataFrameAssert rows = assertThatDataFrame(column(value, "NULL"));
    rows.isEqualTo(column(value, "NULL"));
    rows.within(1e-9).inAnyOrder().isEqualTo(column("NULL", value));
    assertThatDataFrame(column("map(1, 2, 3, 4)")).isEqualTo(column("map(3, 4, 1, 2)"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          array(array(1d), array(2d, 3d)) | array(array(1d), array(2d, 3.2d)) | v[1][1]: expected 3.0 but was 3.2
          array(1f)                | array(float('NaN'))      | v[0]: expected 1.0 but was NaN
          array(double('NaN'))     | array(1d)                | v[0]: expected NaN but was 1.0
          double('inf')            | 1e308d                   | v: expected Infinity but was 1.0E308
          double('inf')            | double('-inf')           | v: expected Infinity but was -Infinity
          array(0d, NULL)          | array(0d, 0d)            | v[1]: expected NULL but was 0.0
          array(1, 2)              | array(1)                 | v[1]: expected 2 entries but there were 1
          array(1)                 | array(1, NULL)           | v[1]: expected 1 entries but there were 2
          slice(array(1), 1, 0)    | if(false, array(1), NULL) | v: expected [] but was NULL
          array(x'00ff')           | array(x'00fe')           | v[0]: expected x'00ff' but was x'00fe'
          'NULL'                   | string(NULL)             | v: expected 'NULL' but was NULL
          1.01                     | 1.02                     | v: expected 1.01 but was 1.02
          1000000                  | 1000001                  | v: expected 1000000 but was 1000001
          struct(struct(1), 2)     | struct(struct(1), 3)     | v.col2: expected 2 but was 3
          map('a', array(1d))      | map('a', array(2d))      | v['a'][0]: expected 1.0 but was 2.0
          map(1d, NULL)            | map(1.001d, NULL)        | v[1.0]: the key is missing
          map(1, 1)                | map(1, 1, 2, NULL)       | v[2]: the key is not expected
          """)
  void showsWhereValuesDiffer(String expected, String actual, String message) {
    DataFrameAssert rows = assertThatDataFrame(column("NULL", actual)).within(0.1, 0.01);
    assertFails(() -> rows.isEqualTo(column("NULL", expected)), "row 1, at " + message + "\n");
    assertFails(
        () -> rows.inAnyOrder().isEqualTo(column(expected, "NULL")),
        "expected row 0 has no match; the nearest is actual row 1, at " + message + "\n");
  }

  @Test
  void theToleranceReachesEveryDepth() {
    String value = "array(named_struct('m', map('k', array(%s)), 'f', float(%<s)))";
    DataFrameAssert rows = assertThatDataFrame(column(value.formatted("100.5d")));
    Dataset<Row> expected = column(value.formatted("100d"));
    rows.within(0.5).isEqualTo(expected);
    rows.within(0, 0.006).inAnyOrder().isEqualTo(expected);
    String message = "row 0, at v[0].m['k'][0]: expected 100.0 but was 100.5";
    assertFails(() -> rows.isEqualTo(expected), message);
    assertFails(() -> rows.within(0.49).isEqualTo(expected), message);
    assertFails(() -> rows.within(0, 0.004).isEqualTo(expected), message);
    assertThatThrownBy(() -> rows.within(Double.NaN)).hasMessageContaining("tolerance is NaN");
    assertThatThrownBy(() -> rows.within(0, -1)).hasMessageContaining("tolerance is -1");
  }

  @Test
  void theSignOfZeroCountsOnlyWithoutATolerance() {
    DataFrameAssert rows = assertThatDataFrame(column("-0d"));
    rows.within(0).inAnyOrder().isEqualTo(column("0d"));
    assertFails(() -> rows.isEqualTo(column("0d")), "row 0, at v: expected 0.0 but was -0.0");
  }

  @Test
  void countsRowsAndRepeats() {
    DataFrameAssert rows = assertThatDataFrame(column("1", "2", "2"));
    rows.inAnyOrder().isEqualTo(column("2", "1", "2"));
    assertFails(() -> rows.isEqualTo(column("2", "1", "2")), "row 0, at v: expected 2 but was 1");
    assertFails(() -> rows.inAnyOrder().isEqualTo(column("1", "1", "2")), "expected row 1 has no");
    for (DataFrameAssert each : List.of(rows, rows.inAnyOrder())) {
      assertFails(
          () -> each.isEqualTo(column("1", "2")),
          "expected 2 rows but there were 3; row 2 is not expected: (2)");
      assertFails(
          () -> each.isEqualTo(column("1", "2", "2", "2")),
          "expected 4 rows but there were 3; expected row 3 is missing: (2)");
      assertFails(each::hasRows, "expected 0 rows but there were 3");
    }
  }

  @Test
  void aRowDoesNotTakeTheOnlyMatchOfAnother() {
    assertThatDataFrame(column("1.5d", "0.5d"))
        .within(0.6)
        .inAnyOrder()
        .isEqualTo(column("1d", "2d"));
  }

  @Test
  void showsTheNearestRow() {
    assertThatThrownBy(
            () ->
                assertThatDataFrame(spark.sql("VALUES (2, array(8)), (1, array(9)) AS t(id, v)"))
                    .describedAs("pooled")
                    .inAnyOrder()
                    .hasRows(RowFactory.create(1, List.of(5)), RowFactory.create(2, List.of(6))))
        .hasMessage(
            """
            pooled: expected row 0 has no match; the nearest is actual row 1, at v[0]: expected 5 but was 9
              expected: (1, [5])
                actual: (1, [9])\
            """);
  }

  @Test
  void comparesNamesAndTypesButNotNullability() {
    DataFrameAssert rows = assertThatDataFrame(column("array(1)"));
    rows.isEqualTo(column("array(1)", "array(NULL)", "NULL").limit(1));
    rows.ignoringColumnNames().isEqualTo(column("array(1)").toDF("w"));
    assertFails(
        () -> rows.isEqualTo(column("array(1)").toDF("w")),
        "column 0: expected w array<int> but was v array<int>");
    assertFails(
        () -> rows.ignoringColumnNames().isEqualTo(column("array(1L)")),
        "column 0: expected array<bigint> but was array<int>");
    assertFails(
        () -> rows.isEqualTo(column("array(1)").selectExpr("v", "1 AS n")),
        "column 1: expected n int but was no column");
  }

  @Test
  void takesRowsOfJavaValues() {
    DataFrameAssert rows =
        assertThatDataFrame(spark.sql("VALUES (1L, array(0.5f), map('a', 1.50))"));
    Map<String, BigDecimal> map = Map.of("a", new BigDecimal("1.5"));
    rows.hasRows(RowFactory.create(1L, new float[] {0.5f}, map));
    assertFails(
        () -> rows.hasRows(RowFactory.create(1, List.of(0.5f), map)),
        "row 0, at col1: expected the Integer 1 but was the Long 1");
    assertFails(() -> rows.hasRows(RowFactory.create(1L)), "row 0: expected (1) but was (1, [0.5]");
  }

  private Dataset<Row> column(String... values) {
    return spark.sql("VALUES (0, " + String.join("), (0, ", values) + ") AS t(n, v)").select("v");
  }

  private static void assertFails(ThrowingCallable assertion, String start) {
    assertThatThrownBy(assertion).isInstanceOf(AssertionError.class).hasMessageStartingWith(start);
  }
}
