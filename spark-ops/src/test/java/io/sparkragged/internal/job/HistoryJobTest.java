package io.sparkragged.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(LocalSpark.class)
class HistoryJobTest {
  @TempDir Path folder;
  private SparkSession spark;
  private Path events;
  private Path rows;

  @BeforeEach
  void writeInputs(SparkSession spark) throws IOException {
    this.spark = spark;
    events =
        Files.writeString(
            folder.resolve("events.csv"),
            """
            user,time,item
            1,2026-03-01 08:00:00,z
            1,2026-03-01 08:00:00,a
            1,2026-03-09 08:00:00,b
            ,2026-03-01 08:00:00,n
            """);
    rows =
        Files.writeString(
            Files.createDirectory(folder.resolve("rows")).resolve("rows.jsonl"),
            """
            {"user": 1, "at": "2026-03-09 08:00:00", "n": 2}
            {"user": null, "at": "2026-03-09 08:00:00", "n": 1}
            """);
  }

  @Test
  void optionsChooseTheEvents() {
    Run plain = history().assertSucceeded();
    assertThat(plain.table())
        .containsExactly(
            "at|n|user|history_item",
            "2026-03-09 08:00:00|1|NULL|[]",
            "2026-03-09 08:00:00|2|1|[z, a]");
    assertThat(plain.remarks()).contains("Left out 1 event with a NULL key");
    assertThat(lists("--ties", "value", "--inclusive", "--keep-null-keys"))
        .containsExactly("[n]", "[a, z, b]");
    assertThat(lists("--within", "1 week 24H")).containsExactly("[]", "[z, a]");
    assertThat(lists("--within", "PT191H", "--inclusive")).containsExactly("[]", "[b]");
    assertThat(lists("--future", "--prefix", "next_", "--with", "next_item=size(next_item)"))
        .containsExactly("0", "1");
  }

  @Test
  void rowsThatAreTheEventsAreReadAlike() {
    rows = events;
    Run run =
        history("--schema", "user string, time timestamp, item string", "--select", "history_item");
    assertThat(run.table()).containsExactly("history_item", "[]", "[]", "[]", "[z, a]");
  }

  @Test
  void aFileWithOnlyItsHeaderHasNoRowsOrNoEvents() throws IOException {
    Path allEvents = events;
    events = Files.writeString(folder.resolve("none.csv"), "user,time,item,at\n");
    assertThat(lists("--within", "7d")).containsExactly("[]", "[]");
    rows = events;
    events = allEvents;
    assertThat(lists("--within", "7d")).isEmpty();
  }

  @Test
  void wrongCallsNameTheirCause() throws IOException {
    history("--within", "7").assertFailed(2, "within is a number", "give a duration");
    history("--within", "1 month").assertFailed(2, "--within", "not '1 month'");
    history("--rows-schema", "user string, at timestamp")
        .assertFailed(2, "the rows' 'user' has the type string");
    history("--rows-schema", "user").assertFailed(2, "--rows-schema");
    history("--bad-rows", rows.getParent()).assertFailed(2, "lies in --rows");
    history("--output", rows.getParent(), "--overwrite").assertFailed(2, "holds the input");
    history("--output", events, "--overwrite").assertFailed(2, "holds the input");
    assertThat(List.of(rows, events)).allSatisfy(file -> assertThat(file).isNotEmptyFile());
  }

  @Test
  void badEventsAndBadRowsAreSetAsideApart() throws IOException {
    Files.writeString(events, "1,2026-03-02 08:00:00,c,surplus\n", StandardOpenOption.APPEND);
    Files.writeString(rows, "{\"user\": 1, \"at\n", StandardOpenOption.APPEND);
    Path bad = folder.resolve("bad");
    for (int run = 0; run < 2; run++) {
      Run job =
          history(
              "--bad-rows",
              bad,
              "--overwrite",
              "--with",
              "history_item=reverse_sequence(history_item, n)");
      assertThat(job.table()).last().asString().endsWith("[a, z]");
      assertThat(job.lastLine())
          .contains(
              "--rows: read 3 rows: 1 good, 2 bad; --input: read 5 rows: 3 good, 1 with a NULL key, 1 bad");
    }
    assertThat(spark.read().parquet(bad.resolve("source=rows").toString()).collectAsList())
        .hasSize(2)
        .allSatisfy(row -> assertThat(row.<String>getAs("input_file")).endsWith("rows.jsonl"));
    assertThat(
            spark
                .read()
                .parquet(bad.resolve("source=events").toString())
                .first()
                .<String>getAs("raw_record"))
        .endsWith("surplus");
  }

  private List<String> lists(Object... options) {
    return history(options).table().stream()
        .skip(1)
        .map(line -> line.replaceAll(".*\\|", ""))
        .toList();
  }

  private Run history(Object... options) {
    String call =
        "--key user --order-by time --collect item --max-length 5 --at "
            + (rows.equals(events) ? "time" : "at");
    return Run.of(
        spark,
        Stream.of(
                new Object[] {"history", "--input", events, "--rows", rows},
                call.split(" "),
                options)
            .flatMap(Arrays::stream)
            .toArray());
  }
}
