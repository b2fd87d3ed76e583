package io.sparkragged.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.sparkragged.Ragged;
import io.sparkragged.support.Results;
import io.sparkragged.support.Sessions;
import io.sparkragged.testkit.LocalSpark;
import io.sparkragged.udf.ArrowUdf;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Views and SQL functions in the catalog can call the library's functions. */
@ExtendWith(LocalSpark.class)
class StoredQueriesTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aViewOutlivesItsSession(boolean registered, SparkSession spark) {
    SparkSession writer = registered ? turnOn(Sessions.withoutExtensions()) : spark;
    writer.sql(
        """
        CREATE VIEW stored AS
        SELECT collect_sequence(id, -id) AS ids,
               first(reverse_sequence(array(1, 2), 2, seq_axis => 1)) AS named,
               first(TRY_reverse_sequence(array(1, 2), 3)) AS tried
        FROM range(0, 3, 1, 1)
        """);
    try {
      SparkSession reader = registered ? turnOn(writer.newSession()) : spark.newSession();
      assertThat(Results.of(reader.table("stored"))).containsExactly("[2, 1, 0], [2, 1], NULL");
      if (registered) {
        assertThatThrownBy(() -> writer.newSession().table("stored"))
            .hasMessageContaining("UNRESOLVED_ROUTINE");
      }
    } finally {
      writer.sql("DROP VIEW stored");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void sqlFunctionsOutliveTheirSession(boolean registered, SparkSession spark) {
    assumeFalse(spark.version().startsWith("3."), "Spark 3 has no SQL functions");
    SparkSession writer = registered ? turnOn(Sessions.withoutExtensions()) : spark;
    try {
      writer.sql(
          """
          CREATE FUNCTION flip(a array<int>, n int) RETURNS array<int>
          RETURN try_reverse_sequence(a, n, seq_axis => 1)
          """);
      writer.sql(
          """
          CREATE FUNCTION countdown(n int) RETURNS TABLE (ids array<bigint>)
          RETURN SELECT collect_sequence(id, -id) FROM range(0, 9, 1, 1) WHERE id < n
          """);
      SparkSession reader = registered ? turnOn(writer.newSession()) : spark.newSession();
      assertThat(Results.of(reader.sql("SELECT ids, flip(array(1, 2), 2) FROM countdown(2)")))
          .containsExactly("[1, 0], [2, 1]");
    } finally {
      writer.sql("DROP FUNCTION IF EXISTS flip");
      writer.sql("DROP FUNCTION IF EXISTS countdown");
    }
  }

  @Test
  void aUsersFunctionStaysTemporary(SparkSession spark) {
    ArrowUdf.of("mine", "n int", "int", batch -> batch.argument(0)).register(spark);

    assertThatThrownBy(() -> spark.sql("CREATE VIEW stored AS SELECT mine(1) AS n"))
        .hasMessageContaining("INVALID_TEMP_OBJ_REFERENCE");
  }

  private static SparkSession turnOn(SparkSession spark) {
    Ragged.register(spark);
    return spark;
  }
}
