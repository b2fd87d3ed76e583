package io.sparkragged.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.support.Failures;
import io.sparkragged.support.Results;
import java.util.List;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Checks calls that must fail, on a row with {@code a = array(5, 6)} and {@code text = 'x'}. */
final class BadCalls {
  private BadCalls() {}

  /** Checks that a call fails in its task and names the words, and that its twin gives NULL. */
  static void assertBadData(SparkSession spark, String call, String value, String bound) {
    Dataset<Row> query = row(spark).selectExpr(call);
    Failures.assertFails(call, query::collectAsList, List.of(name(call), value, bound));
    assertThat(Results.of(row(spark).selectExpr("try_" + call))).containsExactly("NULL");
  }

  static void assertWrongCall(SparkSession spark, String call, String named) {
    assertThat(
            Failures.assertFails(
                call, () -> row(spark).selectExpr(call), List.of(name(call), named)))
        .isInstanceOf(AnalysisException.class);
  }

  private static Dataset<Row> row(SparkSession spark) {
    return spark.range(5, 6, 1, 1).selectExpr("array(int(id), 6) AS a", "'x' AS text");
  }

  private static String name(String call) {
    return call.substring(0, call.indexOf('('));
  }
}
