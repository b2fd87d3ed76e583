package io.sparkragged.internal.job;

import static io.sparkragged.internal.job.Run.transform;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(LocalSpark.class)
class OutputTest {
  @TempDir Path folder;
  private Path input;
  private Path output;

  @BeforeEach
  void writeInputAndOldOutput() throws IOException {
    input = Files.writeString(folder.resolve("in.jsonl"), "{\"a\":1}\n");
    output = Files.createDirectory(folder.resolve("out"));
    Files.writeString(output.resolve("part-0.json"), "{\"a\":7}\n");
  }

  @Test
  void replacesOutputOnlyWhenAsked(SparkSession spark) throws IOException {
    transform(spark, input, "--output", output).assertFailed(2, "exists", "--overwrite");
    assertThat(transform(spark, output).table()).containsExactly("a", "7");

    transform(spark, input, "--output", output, "--overwrite").assertSucceeded();
    assertThat(transform(spark, output).table()).containsExactly("a", "1");
    assertThat(names(folder)).containsExactly("in.jsonl", "out");
  }

  @Test
  void rewritesItsInputInPlace(SparkSession spark) {
    transform(spark, output, "--with", "a=a + 1", "--output", output, "--overwrite")
        .assertSucceeded();
    assertThat(transform(spark, output).table()).containsExactly("a", "8");
  }

  @Test
  void leavesOutputWholeWhenARunFails(SparkSession spark) throws IOException {
    transform(
            spark,
            output,
            "--with",
            "b=assert_true(a < 0, 'too big')",
            "--select",
            "a,b",
            "--output-format",
            "json",
            "--output",
            output,
            "--overwrite")
        .assertFailed(1, "too big");
    assertThat(output.resolve("part-0.json")).hasContent("{\"a\":7}\n");
    assertThat(names(output)).containsExactly("part-0.json");
    assertThat(names(folder)).containsExactly("in.jsonl", "out");
  }

  @Test
  void writesInsideItsInputAgainAndAgain(SparkSession spark) {
    for (int run = 0; run < 2; run++) {
      transform(spark, output, "--output", output.resolve("inner"), "--overwrite")
          .assertSucceeded();
      assertThat(transform(spark, output.resolve("inner")).table()).containsExactly("a", "7");
    }
  }

  @Test
  void writesThroughALink(SparkSession spark) throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve("link"), output);
    transform(spark, input, "--output", link, "--overwrite").assertSucceeded();
    assertThat(link).isSymbolicLink();
    assertThat(transform(spark, output).table()).containsExactly("a", "1");
  }

  @Test
  void restoresOutputAfterADeathBetweenTheRenames(SparkSession spark) throws IOException {
    Files.move(output, folder.resolve(".out.ragged-old-1"));
    Files.createDirectory(folder.resolve(".out.ragged-new-1"));
    Run run = transform(spark, output, "--with", "a=a + 1", "--output", output, "--overwrite");
    assertThat(run.assertSucceeded().remarks()).contains("Restored " + output, ".out.ragged-new-1");
    assertThat(transform(spark, output).table()).containsExactly("a", "8");
  }

  @Test
  void keepsNewOutputAfterADeathPastTheRenames(SparkSession spark) throws IOException {
    Files.createDirectory(folder.resolve(".out.ragged-old-1"));
    Run run = transform(spark, input, "--output", output);
    assertThat(run.remarks()).contains("Removed the old copy");
    assertThat(names(folder)).containsExactly("in.jsonl", "out");
    assertThat(names(output)).containsExactly("part-0.json");
  }

  @Test
  void doesNotTakeAnotherRunsFolderForAHalfDoneRename(SparkSession spark) throws IOException {
    Files.createDirectory(folder.resolve(".out.ragged-new-1"));
    Files.createDirectory(folder.resolve(".out.ragged-old-2"));
    Run run = transform(spark, input, "--output", output, "--overwrite").assertSucceeded();
    assertThat(run.remarks()).contains("Removed the old copy", ".out.ragged-new-1");
    assertThat(names(folder)).containsExactly(".out.ragged-new-1", "in.jsonl", "out");
  }

  @Test
  void finishesDeletingTheOldCopy(SparkSession spark) throws IOException {
    Files.createDirectory(folder.resolve(".out.ragged-trash-1"));
    assertThat(transform(spark, input, "--output", output).remarks()).contains("Removed the old");
    assertThat(names(folder)).containsExactly("in.jsonl", "out");
  }

  @Test
  void touchesNothingAfterADeathWithinARename(SparkSession spark) throws IOException {
    Files.createDirectory(folder.resolve(".out.ragged-old-1"));
    Files.createDirectory(folder.resolve(".out.ragged-new-1"));
    transform(spark, input, "--output", output, "--overwrite").assertFailed(1, ".out.ragged-old-1");
    assertThat(names(folder)).hasSize(4);
  }

  @Test
  void refusesToReplaceWhatIsNotOutput(SparkSession spark) throws IOException {
    transform(spark, input, "--output", folder, "--overwrite").assertFailed(2, "holds the input");
    transform(spark, folder + "/*/part-0.json", "--output", output, "--overwrite")
        .assertFailed(2, "holds the input");
    Files.writeString(output.resolve("thesis.tex"), "");
    transform(spark, input, "--output", output, "--overwrite").assertFailed(2, "thesis.tex");
    assertThat(names(output)).containsExactly("part-0.json", "thesis.tex");
  }

  @Test
  void refusesAFormatThatCannotHoldTheColumns(SparkSession spark) throws IOException {
    transform(spark, input, "--with", "b=make_interval(1)", "--output", folder.resolve("new.csv"))
        .assertFailed(2, "CSV", "`b`");
    transform(spark, input, "--output", folder.resolve("new"), "--output-format", "nope")
        .assertFailed(2, "no data source called 'nope'");
    assertThat(names(folder)).containsExactly("in.jsonl", "out");
  }

  @Test
  void keepsNullsAndMicrosecondsInJson(SparkSession spark) {
    spark.conf().set("spark.sql.session.timeZone", "UTC");
    Path json = folder.resolve("new.jsonl");
    transform(
            spark,
            input,
            "--with",
            "a=CAST(NULL AS INT)",
            "--with",
            "t=timestamp_micros(1)",
            "--output",
            json)
        .assertSucceeded();
    assertThat(spark.read().textFile(json.toString()).collectAsList())
        .containsExactly("{\"a\":null,\"t\":\"1970-01-01T00:00:00.000001Z\"}");
  }

  @Test
  void writesZeroRows(SparkSession spark) throws IOException {
    Path empty = Files.createFile(folder.resolve("empty.jsonl"));
    Run run = transform(spark, empty, "--schema", "a int", "--output", output, "--overwrite");
    assertThat(run.lastLine()).startsWith("Wrote 0 rows");
    assertThat(transform(spark, output).table()).containsExactly("a");
  }

  private static List<String> names(Path parent) throws IOException {
    try (Stream<Path> entries = Files.list(parent)) {
      return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
    }
  }
}
