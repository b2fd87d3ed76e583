package io.sparkragged.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.support.Results;
import io.sparkragged.testkit.LocalSpark;
import java.nio.file.Path;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Structured Streaming. Each query stops after one file, and is restarted for the next. */
@ExtendWith(LocalSpark.class)
class StreamingTest {
  private static final String SCHEMA = "k bigint, at bigint, a array<bigint>";

  @TempDir Path folder;
  private SparkSession spark;

  @BeforeEach
  void useOneStateStore(SparkSession spark) {
    this.spark = spark;
    spark.conf().set("spark.sql.shuffle.partitions", 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ragged-parquet", "ragged-arrow", "ragged-tfrecord"})
  void functionsRunFromOurSourcesToOurSinks(String format) throws Exception {
    DataStreamWriter<Row> query =
        stream(format)
            .selectExpr("k", "reverse_sequence(fill_empty_rows(a, -1), greatest(size(a), 1)) AS a")
            .writeStream()
            .format(format)
            .option("path", path("out"));

    append(format, "(1L, 1L, array(1L, 2L)), (2, 2, array())");
    run(query);
    append(format, "(3L, 3L, array(3L, 4L, 5L))");
    run(query);

    Dataset<Row> written =
        spark.read().format(format).schema("k bigint, a array<bigint>").load(path("out"));
    assertThat(Results.of(written))
        .containsExactlyInAnyOrder("1, [2, 1]", "2, [-1]", "3, [5, 4, 3]");
  }

  @Test
  void aggregatesKeepTheirStateOverARestart() throws Exception {
    stream("parquet").createOrReplaceTempView("events");
    DataStreamWriter<Row> query =
        spark
            .sql(
                """
                SELECT k, segment_agg(reverse_sequence(a, 2), 'mean'), collect_sequence(a[0], at, 2),
                       collect_sequence(nullif(a[0], 8), at, ignore_nulls => true),
                       slices_agg(indexed_slices(array(at), array(a[1]), array(10)), 'sum').values
                FROM events GROUP BY k""")
            .writeStream()
            .outputMode("complete")
            .format("memory")
            .queryName("totals");

    append("parquet", "(1L, 5L, array(1L, 2L)), (1, 1, array(3L, 4L)), (2, 1, array(7L, 7L))");
    run(query);
    append("parquet", "(1L, 3L, array(8L, 0L))");
    run(query);

    assertThat(Results.of(spark.table("totals")))
        .containsExactlyInAnyOrder(
            "1, [2.0, 4.0], [8, 1], [3, 1], [4, 0, 2]", "2, [7.0, 7.0], [7], [7], [7]");
  }

  private Dataset<Row> stream(String format) {
    folder.resolve("in").toFile().mkdirs();
    return spark.readStream().format(format).schema(SCHEMA).load(path("in"));
  }

  private void append(String format, String rows) {
    spark
        .sql("VALUES " + rows + " AS t(k, at, a)")
        .coalesce(1)
        .write()
        .format(format)
        .mode("append")
        .save(path("in"));
  }

  private void run(DataStreamWriter<Row> query) throws TimeoutException, StreamingQueryException {
    query
        .option("checkpointLocation", path("checkpoint"))
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();
  }

  private String path(String name) {
    return folder.resolve(name).toString();
  }
}
