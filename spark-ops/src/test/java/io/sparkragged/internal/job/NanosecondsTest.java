package io.sparkragged.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.testkit.LocalSpark;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The items 3, 2, 1 and 0 come 100, 500, 900 and 1100 nanoseconds after a full second. */
@ExtendWith(LocalSpark.class)
class NanosecondsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"events.parquet", "int96.parquet", "events.arrow"})
  void ordersByEveryDigit(String name, SparkSession spark) throws IOException {
    Path events = sample(name);
    assertThat(run(spark, "sequences", events).table())
        .containsExactly("user|item", "1|[3, 2, 1, 0]");
    assertThat(
            run(
                    spark,
                    "sequences",
                    events,
                    "--ties",
                    "value",
                    "--schema",
                    "user long, time timestamp, item long")
                .table())
        .containsExactly("user|item", "1|[3, 2, 1, 0]");
    assertThat(
            run(
                    spark,
                    "history",
                    events,
                    "--rows",
                    events,
                    "--at",
                    "time",
                    "--max-length",
                    9,
                    "--within",
                    "1us",
                    "--select",
                    "item,history_item")
                .table())
        .containsExactlyInAnyOrder("item|history_item", "3|[]", "2|[3]", "1|[3, 2]", "0|[3, 2, 1]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--ties input", "--ties value", "--order-by item"})
  void keepsTheOrderOfAnEarlierOutput(String option, SparkSession spark) throws IOException {
    Path events = sample("events.parquet");
    Path state = folder.resolve("state");
    Object[] options =
        ArrayUtils.addAll(new Object[] {"--collect", "time"}, (Object[]) option.split(" ", -1));
    run(
            spark,
            "sequences",
            events,
            ArrayUtils.addAll(options, "--where", "item > 0", "--output", state))
        .assertSucceeded();

    Run today =
        run(
            spark,
            "sequences",
            events,
            ArrayUtils.addAll(
                options, "--where", "item = 0", "--previous", state, "--select", "item"));

    assertThat(today.table()).containsExactly("item", "[3, 2, 1, 0]");
  }

  @Test
  void comparesWithCoarserTimesAndWritesOnlyTheRowsOwnColumns(SparkSession spark)
      throws IOException {
    spark
        .sql("SELECT 1L user, timestamp_ntz'2023-11-14 22:13:20.000001' shown")
        .write()
        .parquet(folder + "/rows");
    Path events = sample("events.parquet");
    assertThat(
            run(
                    spark,
                    "history",
                    events,
                    "--rows",
                    folder + "/rows",
                    "--at",
                    "shown",
                    "--max-length",
                    9,
                    "--inclusive")
                .table()
                .get(1))
        .endsWith("|[3, 2, 1]");
    run(
            spark,
            "history",
            events,
            "--rows",
            events,
            "--at",
            "time",
            "--max-length",
            1,
            "--future",
            "--output",
            folder + "/out",
            "--bad-rows",
            folder + "/bad")
        .assertSucceeded();
    Dataset<Row> written = spark.read().parquet(folder + "/out");
    assertThat(written.columns()).containsExactly("user", "time", "item", "future_item");
    assertThat(written.where("future_item = array(item)").count()).isEqualTo(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"events.parquet", "events.arrow"})
  void warnsOfLostDigitsAndKeepsTheOnlyCopy(String name, SparkSession spark) throws IOException {
    Path file = sample(name);
    Path input = file.getParent();
    PrintStream standard = System.err;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setErr(new PrintStream(printed, true, StandardCharsets.UTF_8));
    try {
      Run.transform(spark, input, "--output", folder + "/out").assertSucceeded();
    } finally {
      System.setErr(standard);
    }
    assertThat(printed.toString(StandardCharsets.UTF_8)).containsOnlyOnce("'time' has nanoseconds");
    Run.transform(spark, input, "--output", input, "--overwrite")
        .assertFailed(1, "'time'", "truncateTimes");
    assertThat(file).exists();
    Run.transform(
            spark, input, "--output", input, "--overwrite", "--read-option", "truncateTimes=true")
        .assertSucceeded();
  }

  private static Run run(SparkSession spark, String job, Path input, Object... more) {
    return Run.of(
        spark,
        Stream.concat(
                Stream.of(
                    job,
                    "--input",
                    input,
                    "--key",
                    "user",
                    "--order-by",
                    "time",
                    "--collect",
                    "item"),
                Stream.of(more))
            .toArray());
  }

  private Path sample(String name) throws IOException {
    Path file = Files.createDirectory(folder.resolve("in")).resolve(name);
    try (InputStream bytes = getClass().getResourceAsStream("/nanoseconds/" + name)) {
      Files.copy(bytes, file);
    }
    return file;
  }
}
