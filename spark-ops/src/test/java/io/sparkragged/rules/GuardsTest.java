package io.sparkragged.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.Ragged;
import io.sparkragged.support.Results;
import io.sparkragged.support.Sessions;
import io.sparkragged.support.Table;
import io.sparkragged.testkit.LocalSpark;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A call does not fail on rows that a conditional or a filter keeps from it. */
@ExtendWith(LocalSpark.class)
class GuardsTest {
  private Table table;

  @BeforeEach
  void makeTable(SparkSession spark) {
    table =
        Table.of(
            spark, "a array<int>, n int", "array(1, 2), 2", "array(3, 4), 57", "array(5, 6), 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          if(n <= 2, reverse_sequence(a, n), a)                      | [2, 1] | [3, 4] | [5, 6]
          CASE WHEN n > 2 THEN 0 WHEN reverse_sequence(a, n)[0] = 2 THEN 1 END | 1 | 0 | NULL
          coalesce(if(n > 2, a, NULL), reverse_sequence(a, n))       | [2, 1] | [3, 4] | [5, 6]
          nvl(if(n > 2, a, NULL), reverse_sequence(a, n))            | [2, 1] | [3, 4] | [5, 6]
          n <= 2 AND reverse_sequence(a, n)[0] = 2                   | true   | false  | false
          n > 2 OR reverse_sequence(a, n)[0] = 2                     | true   | true   | false
          n <= 2 AND reverse_sequence(a, n)[0] = 2 AND reverse_sequence(a, n)[1] = 1 | true | false | false
          n > 2 OR reverse_sequence(a, n)[0] + reverse_sequence(a, n)[1] = 3 | true | true | false
          if(n <= 2, concat(reverse_sequence(a, n), reverse_sequence(a, n)), NULL) | [2, 1, 2, 1] | NULL | [5, 6, 5, 6]
          if(n > 99, reverse_sequence(array(1), 57), a)              | [1, 2] | [3, 4] | [5, 6]
          """)
  void excludedRowsAreNotEvaluated(String expression, String first, String second, String third) {
    table.assertGives(expression, first, second, third);
  }

  /** Spark evaluates a repeated subexpression once, ahead of the conditions around it. */
  @Test
  void aCallRepeatedUnderSeparateGuards() {
    table.assertGives(
        "n <= 2 AND reverse_sequence(a, n)[0] = 2, n > 2 OR reverse_sequence(a, n)[1] = 6",
        "true, false",
        "false, true",
        "false, true");
  }

  /** Spark must not compute up front what the conditions repeat. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "n <= 2 AND R[0] < 3 AND R[1] > 0 AND size(R) = 2",
        "n <= 2 AND R[0] BETWEEN 1 AND 2 AND size(R) = 2",
        "n <> 57 AND 55 / (57 - n) = 1 AND size(R) = 2"
      })
  void aConditionStaysBehindTheOnesBeforeIt(String condition) {
    table.assertGives(
        condition.replaceAll("\\bR\\b", "reverse_sequence(a, n)"), "true", "false", "false");
  }

  @Test
  void aFilterGuardsTheSelectList() {
    table.assertQueryGives(
        "SELECT reverse_sequence(a, n) FROM t WHERE n <= size(a) ORDER BY id", "[2, 1]", "[5, 6]");
  }

  @Test
  void aFiltersFirstConditionGuardsItsSecond() {
    table.assertQueryGives(
        "SELECT id FROM t WHERE n <= size(a) AND reverse_sequence(a, n)[0] = 2", "0");
    table.assertQueryGives(
        """
        SELECT r FROM (SELECT reverse_sequence(a, n) AS r FROM t WHERE n <= size(a))
        WHERE r IS NOT NULL AND size(r) = 2 AND r[0] = 2
        """,
        "[2, 1]");
  }

  @Test
  void rowsThatTheGuardAdmitsStillFail() {
    table.assertFails("if(n > 2, reverse_sequence(a, n), a)", "reverse_sequence", "57");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM (SELECT id, n <= 2 AND R[0] BETWEEN 1 AND 2 AS p FROM t) GROUP BY id, p HAVING p",
        "SELECT id FROM t WHERE n + id BETWEEN 1 AND 2 AND R[0] BETWEEN 1 AND 2",
        "SELECT max(if(n + id BETWEEN 1 AND 2 AND nullif(R[0], 1) = 2, id, NULL)) FROM t",
        "SELECT id FROM t WHERE (n + 1 = 3 AND size(R) > 1) OR (id * 2 = 66 AND size(R) > 1)",
        "SELECT id FROM t WHERE id IN (SELECT id FROM t WHERE n = 2) AND size(R) > 0",
        "SELECT id FROM t x WHERE EXISTS (SELECT 1 FROM t y WHERE y.id = x.id AND y.n = 2) AND size(R) > 0",
        "SELECT id FROM (SELECT *, explode(array(n)) k FROM t) WHERE k = 2 AND size(R) > 0",
        "SELECT id FROM (SELECT *, explode(array(n)) k FROM t) WHERE k IN (2) AND size(R) > 0",
        "SELECT id FROM (SELECT *, max(n) OVER (PARTITION BY a, n) m FROM t) WHERE m = 2 AND exists(array(1), x -> size(R) > x)",
        "SELECT t.id FROM t LEFT JOIN (SELECT id AS other FROM t) ON n <= 2 AND get(R, 0) = other WHERE other = 2",
        "SELECT max(size(R)) FILTER (WHERE n <= 2) - min(size(R)) FILTER (WHERE n <= 2) FROM t",
        "SELECT id FROM (SELECT min(id) id, n <= 2 AND R[0] BETWEEN 1 AND 2 AS p FROM t GROUP BY 2) WHERE p",
        "SELECT min(id) FROM t GROUP BY n <= 2 AND R[0] BETWEEN 1 AND 2 ORDER BY 1 LIMIT 1",
        "SELECT if((n = 2 AND id = 0) AND size(reverse_sequence(first(a), max(n))) BETWEEN 1 AND 2, 0, 1) FROM t GROUP BY n = 2 AND id = 0 ORDER BY 1 LIMIT 1",
        "SELECT if(max(n) = 2 AND (n < 3 AND size(R) = id + 2), 0, 1) FROM t GROUP BY n < 3 AND size(R) = id + 2 ORDER BY 1 LIMIT 1",
        "SELECT if(max(n) = 2 AND reverse_sequence(first(a), max(n))[0] BETWEEN 1 AND 2, 0, 1) FROM t GROUP BY id ORDER BY 1 LIMIT 1",
        "SELECT (SELECT max(id) FROM t WHERE (n = 2 AND size(R) > 1) OR (id = 66 AND size(R) > 1))"
      })
  void theOptimizerCannotMoveACallAheadOfItsGuard(String query) {
    table.assertQueryGives(query.replaceAll("\\bR\\b", "reverse_sequence(a, n)"), "0");
  }

  /** Spark's filter tests for NULL last, and goes on past a condition that is NULL. */
  @Test
  void aNullInAFilterGuardsACall(SparkSession spark) {
    Table.of(spark, "a array<int>, n int, m int", "array(1, 2), 2, 1", "array(3), 57, NULL")
        .assertQueryGives(
            """
            SELECT id FROM (SELECT * FROM t WHERE m IS NOT NULL) WHERE reverse_sequence(a, n)[0] = 2
            UNION ALL SELECT id FROM t WHERE m > 0 AND reverse_sequence(a, n)[0] = 2
            """,
            "0",
            "0");
  }

  @Test
  void guardsHoldInASessionThatWasRunning() {
    SparkSession running = Sessions.withoutExtensions();
    Ragged.register(running);
    String query =
        """
        WITH t AS (SELECT id, array(1, 2) AS a, int(id * 55 + 2) AS n FROM range(0, 2, 1, 1))
        SELECT id FROM t WHERE (n + 1 = 3 AND size(R) > 1) OR (id * 2 = 66 AND size(R) > 1)
        UNION ALL SELECT id FROM t WHERE id IN (SELECT id FROM t WHERE n = 2) AND size(R) > 0
        UNION ALL SELECT max(if(n <= 2 AND R[0] BETWEEN 1 AND 2, id, NULL)) FROM t
        UNION ALL SELECT t.id FROM t JOIN range(3) r ON n <= r.id AND R[0] = r.id
        """;
    assertThat(Results.of(running.sql(query.replaceAll("\\bR\\b", "reverse_sequence(a, n)"))))
        .containsExactly("0", "0", "0", "0");
  }

  @Test
  void aGuardCoversTheCastOfAFillValue() {
    table.assertGives(
        "n = 2 AND fill_empty_rows(a, n / 2)[0] <= size(fill_empty_rows(a, n / 2))",
        "true",
        "false",
        "false");
  }
}
