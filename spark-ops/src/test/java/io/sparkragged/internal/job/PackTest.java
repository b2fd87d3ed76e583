package io.sparkragged.internal.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.SequencePacker;
import io.sparkragged.formats.internal.CurrentFile;
import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(LocalSpark.class)
class PackTest {
  private static final String ROWS =
      """
      {"id": 1, "a b": [1, 2, 3], "w": ["a", "b", "c"]}
      {"id": 2, "a b": [4], "w": ["d"]}
      {"id": 3, "a b": null, "w": []}
      {"id": 4, "a b": [5, 6], "w": ["e", "f"]}
      """;

  @TempDir Path folder;

  @Test
  void writesPacksAndSaysHowFullTheyAre(SparkSession spark) throws IOException {
    Path out = folder.resolve("out");
    Run run =
        pack(spark, ROWS, "--length", 4, "--keep", "ID", "--with", "n=size(w)", "--output", out)
            .assertSucceeded();

    assertThat(run.remarks()).contains("2 packs of 4 hold 6 entries: 75.00% full, 25.00% padding.");
    assertThat(run.lastLine()).startsWith("Wrote 2 rows");
    assertThat(Run.transform(spark, out).table())
        .containsExactly(
            "a b|w|lengths|id|n",
            "[1, 2, 3, 4]|[a, b, c, d]|[3, 1]|[1, 2]|4",
            "[5, 6]|[e, f]|[2]|[4]|2");
  }

  @Test
  void aFileWithOnlyAHeaderGivesNoRows(SparkSession spark) throws IOException {
    Path file = Files.writeString(folder.resolve("empty.csv"), "id,a\n");

    assertThat(Run.of(spark, "pack", "--input", file, "--columns", "a", "--length", 4).table())
        .containsExactly("a|lengths");
    assertThat(
            Run.of(
                    spark,
                    "aggregate-gradients",
                    "--input",
                    file,
                    "--indices",
                    "id",
                    "--values",
                    "a")
                .table())
        .containsExactly("index|value");
  }

  @Test
  void takesEachOption(SparkSession spark) throws IOException {
    assertThat(
            pack(spark, ROWS, "--length", 5, "--strategy", "Concat", "--separator", "-1,[SEP]")
                .table())
        .contains("[1, 2, 3, -1, 4]|[a, b, c, [SEP], d]|[4, 1]");
    assertThat(pack(spark, ROWS, "--length", 9, "--separator", 0, "--separator", ",").table())
        .anyMatch(pack -> pack.contains("[a, b, c, ,, d, ,, e, f, ,]"));
    assertThat(pack(spark, ROWS, "--length", 1, "--overflow", "truncate", "--seed", 3).table())
        .containsExactlyInAnyOrder("a b|w|lengths", "[1]|[a]|[1]", "[4]|[d]|[1]", "[5]|[e]|[1]");
    assertThat(pack(spark, ROWS.repeat(9), "--length", 3).assertSucceeded().remarks())
        .startsWith("18 packs");
    assertThat(pack(spark, ROWS.repeat(20), "--length", 3).assertSucceeded().remarks())
        .startsWith("The first 21 packs");
  }

  @Test
  void badRowsStopTheJobOrAreSetAsideForTheSameReason(SparkSession spark) throws IOException {
    String unequal = "{\"id\": 5, \"a b\": [7], \"w\": null}\n";
    String tooLong =
        "pack_sequences: a row of 'a b' has 3 entries and a separator, but length is 3";
    String differ = "pack_sequences: 'a b' has 1 entries but 'w' has 0";
    pack(spark, ROWS, "--length", 3, "--separator", 0).assertFailed(1, tooLong);
    pack(spark, ROWS + unequal, "--length", 4, "--separator", 0).assertFailed(1, differ);

    Path bad = folder.resolve("bad");
    Run run =
        pack(spark, ROWS + unequal + "{\n", "--length", 3, "--separator", 0, "--bad-rows", bad);

    assertThat(run.table())
        .containsExactly("a b|w|lengths", "[4, 0]|[d, 0]|[2]", "[5, 6, 0]|[e, f, 0]|[3]");
    assertThat(run.lastLine()).contains("read 6 rows: 3 good, 3 bad");
    assertThat(
            spark
                .read()
                .parquet(bad.toString())
                .select("reason")
                .as(Encoders.STRING())
                .collectAsList())
        .anyMatch(reason -> reason.startsWith(tooLong))
        .anyMatch(reason -> reason.startsWith(differ));
  }

  @Test
  void wrongCallsHaveStatusTwo(SparkSession spark) throws IOException {
    pack(spark, ROWS, "--length", 0).assertFailed(2, "--length is 0");
    pack(spark, ROWS, "--length", 4, "--columns", "id").assertFailed(2, "'id' must hold arrays");
    pack(spark, ROWS, "--length", 4, "--keep", "w").assertFailed(2, "'w' twice");
    pack(spark, ROWS, "--length", 4, "--strategy", "first").assertFailed(2, "best_fit, concat");
    pack(spark, ROWS, "--length", 4, "--separator", "end").assertFailed(2, "end", "does not fit");
    pack(spark, ROWS, "--length", 4, "--separator", "1,2,3").assertFailed(2, "must be 2");
  }

  @Test
  void aBadRowIsBlamedOnItsOwnFile(SparkSession spark) {
    spark.conf().set("spark.sql.files.minPartitionNum", 1);
    String path = folder.resolve("files").toString();
    // Spark reads the largest file first, and so the bad row's in the middle.
    for (int size : List.of(1, 100, 1000)) {
      spark
          .range(0, size, 1, 1)
          .selectExpr("array_repeat(id, %d) AS ids".formatted(size == 100 ? 9 : 1))
          .write()
          .parquet(path + "/size=" + size);
    }
    Dataset<Row> packs = SequencePacker.of(spark.read().parquet(path), "ids", 4).pack();

    List<String> blamed =
        packs
            .javaRDD()
            .mapPartitions(
                rows -> {
                  assertThatThrownBy(rows::hasNext).hasMessageContaining("has 9 entries");
                  return List.of(CurrentFile.get()).iterator();
                })
            .collect();

    assertThat(blamed).singleElement().asString().contains("size=100/");
  }

  private Run pack(SparkSession spark, String lines, Object... options) throws IOException {
    Path input = Files.writeString(Files.createTempFile(folder, "rows", ".jsonl"), lines);
    return Run.of(
        spark,
        Stream.concat(Stream.of("pack", "--input", input, "--columns", "a b,w"), Stream.of(options))
            .toArray());
  }
}
