package io.sparkragged.compatibility;

import static io.sparkragged.testkit.DataFrameAssert.assertThatDataFrame;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.testkit.LocalSpark;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * Resumes a stream from the checkpoint that each release left after one batch. {@code
 * -Dsamples=VERSION} stores that of a new release; do so on the oldest Spark line, whose
 * checkpoints all the others open.
 */
@ExtendWith(LocalSpark.class)
class StoredStateTest {
  private static final Path SAMPLES = Path.of("src/test/resources/compatibility");
  private static final int ROWS_IN_A_BATCH = 12;

  /** The key 2 has only NULL slices in the stored batch. Times are distinct and out of order. */
  private static final List<String> EVENTS =
      List.of(
          "value AS n",
          "value % 3 AS k",
          "value * 7 % 24 AS at",
          "if(value % 3 = 2 AND value < 12, NULL, array(float(value / 4), 2f)) AS slice");

  private static final String AGGREGATES =
      """
      SELECT k,
        collect_sequence(n, at) AS everything,
        collect_sequence(struct(concat('é', n) AS word, slice), at, 5) AS last,
        collect_sequence(nullif(n, 4), struct(string(at), n / 2)) AS by_text,
        segment_agg(slice, 'sum') AS sum, segment_agg(slice, 'mean') AS mean,
        segment_agg(n, 'sqrt_n') AS sqrt_n, segment_agg(array(array(int(n))), 'min') AS min,
        segment_agg(slice, 'max') AS max, segment_agg(n + 1, 'prod') AS prod,
        slices_agg(indexed_slices(array(n % 4), array(slice), array(9, 2)), 'mean') AS averaged,
        slices_agg(indexed_slices(array(n % 4, 8), array(n, 1), array(9)), 'sum') AS summed
      FROM events GROUP BY k""";

  @Test
  void everyReleasesCheckpointResumes(SparkSession spark, @TempDir Path folder) throws Exception {
    spark.conf().set("spark.sql.shuffle.partitions", 1);
    String version = System.getProperty("samples");
    if (version != null) {
      runOneBatch(spark, SAMPLES.resolve(version).resolve("checkpoint"));
    }
    Dataset<Row> expected = aggregate(spark.range(2 * ROWS_IN_A_BATCH).toDF("value"));
    List<Path> releases;
    try (Stream<Path> entries = Files.list(SAMPLES)) {
      releases = entries.filter(Files::isDirectory).toList();
    }
    assertThat(releases).isNotEmpty();
    for (Path release : releases) {
      Path copy = folder.resolve(release.getFileName());
      FileUtils.copyDirectory(release.resolve("checkpoint").toFile(), copy.toFile());
      runOneBatch(spark, copy);
      assertThatDataFrame(spark.table("totals").orderBy("k"))
          .describedAs(release.toString())
          .isEqualTo(expected.orderBy("k"));
    }
  }

  private static Dataset<Row> aggregate(Dataset<Row> numbers) {
    numbers.selectExpr(EVENTS.toArray(String[]::new)).createOrReplaceTempView("events");
    return numbers.sparkSession().sql(AGGREGATES);
  }

  /**
   * This source keeps no path in its checkpoint, and has no end that a newer trigger could find.
   */
  @SuppressWarnings("deprecation")
  private static void runOneBatch(SparkSession spark, Path checkpoint) throws Exception {
    aggregate(
            spark
                .readStream()
                .format("rate-micro-batch")
                .option("rowsPerBatch", ROWS_IN_A_BATCH)
                .load())
        .writeStream()
        .outputMode("complete")
        .format("memory")
        .queryName("totals")
        .option("checkpointLocation", checkpoint.toAbsolutePath().toString())
        .trigger(Trigger.Once())
        .start()
        .awaitTermination();
  }
}
