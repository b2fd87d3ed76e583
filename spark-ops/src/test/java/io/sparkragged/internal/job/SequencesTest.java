package io.sparkragged.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.support.Results;
import io.sparkragged.testkit.LocalSpark;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(LocalSpark.class)
class SequencesTest {
  @TempDir Path folder;
  private Path events;

  @BeforeEach
  void writeEvents(SparkSession spark) {
    events = folder.resolve("events.parquet");
    spark
        .sql(
            """
            SELECT * FROM VALUES ('a', 3, 'z', 1), ('a', 1, NULL, 2), (NULL, 1, 'n', 3), ('b', 2, 'y', NULL),
                                 ('a', 3, 'x', 5), (NULL, 0, 'm', 6) AS t(`user id`, `at.time`, sequence, _0)
            """)
        .write()
        .parquet(events.toString());
  }

  private Run run(SparkSession spark, Object... more) {
    Stream<Object> call =
        Stream.of("sequences", "--input", events, "--key", "USER ID", "--order-by", "at.time");
    return Run.of(spark, Stream.concat(call, Stream.of(more)).toArray());
  }

  @Test
  void keepsColumnsAlignedAndCountsNullKeys(SparkSession spark) {
    Path output = folder.resolve("out");
    Run run =
        run(spark, "--collect", "sequence,_0", "--with", "n=size(sequence)", "--output", output)
            .assertSucceeded();
    Dataset<Row> written = spark.read().parquet(output.toString());
    assertThat(written.columns()).containsExactly("user id", "sequence", "_0", "n");
    assertThat(Results.of(written))
        .containsExactlyInAnyOrder("'a', [NULL, 'z', 'x'], [2, 1, 5], 3", "'b', ['y'], [NULL], 1");
    assertThat(run.remarks()).contains("2 rows with a NULL key");
  }

  @Test
  void countsEveryRowOfAFolderWithANullKey(SparkSession spark) {
    Dataset<Row> flat = spark.read().parquet(events.toString());
    events = folder.resolve("by user");
    flat.write().partitionBy("user id").parquet(events.toString());
    assertThat(run(spark, "--collect", "_0").assertSucceeded().remarks())
        .contains("2 rows with a NULL key");
  }

  @Test
  void readsOnlyTheColumnsThatItNeeds(SparkSession spark) {
    Dataset<Row> kept =
        new NullKeys(spark)
            .leaveOut(spark.read().parquet(events.toString()), new Column[] {functions.col("_0")})
            .selectExpr("sequence", "monotonically_increasing_id()");
    assertThat(kept.queryExecution().sparkPlan().collectLeaves().head().schema().fieldNames())
        .containsExactly("sequence", "_0");
  }

  @Test
  void keepsNullKeysAndTheLastEventsOnRequest(SparkSession spark) {
    Run run =
        run(spark, "--collect", "sequence", "--max-length", 1, "--keep-null-keys")
            .assertSucceeded();
    assertThat(run.out()).containsSubsequence("NULL|", "[n]", "a|", "[x]", "b|", "[y]");
    assertThat(run.remarks()).doesNotContain("NULL key");
  }

  @Test
  void saysWhenItOrdersByText(SparkSession spark) {
    assertThat(run(spark, "--order-by", "sequence", "--collect", "_0").assertSucceeded().remarks())
        .contains("'sequence' is text");
  }

  @Test
  void wrongCalls(SparkSession spark) {
    assertThat(run(spark, "--collect", "user id").status()).isEqualTo(2);
    assertThat(run(spark, "--collect", "missing").status()).isEqualTo(2);
    assertThat(run(spark, "--collect", "_0", "--max-length", -1).status()).isEqualTo(2);
  }
}
