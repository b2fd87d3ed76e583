package io.sparkragged.internal.job;

import static io.sparkragged.internal.job.Run.transform;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(LocalSpark.class)
class OverwriteGuardTest {
  @TempDir Path folder;
  private SparkSession spark;
  private Path input;
  private Path output;

  @BeforeEach
  void writeInputAndOldOutput(SparkSession session) throws IOException {
    spark = session;
    input = file("in.json");
    output = file("out/part-0.json").getParent();
    Files.createFile(output.resolve("_SUCCESS"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "more/part-0.json",
        "_backup/a.json",
        ".git/HEAD",
        "_notes",
        "_metadata/a.txt",
        "k=1/.env"
      })
  void keepsWhatIsNeitherReadNorOutput(String name) throws IOException {
    Path kept = file("out/" + name);
    String first = name.split("/", -1)[0];
    replace(input, output).assertFailed(2, "holds '" + first, "not a job's output");
    replace(output, output).assertFailed(2, name);
    replace(output, output, "--read-option", "recursiveFileLookup=false").assertFailed(2, name);
    Run.of(spark, "describe", "--input", input, "--bad-rows", output, "--overwrite")
        .assertFailed(2, "holds '" + first, "--bad-rows");
    assertThat(kept).exists();
  }

  @Test
  void keepsInputThatAnOptionLeavesOut() throws IOException {
    file("out/labels.json");
    replace(input, output).assertFailed(2, "labels.json");
    replace(output, output, "--read-option", "pathGlobFilter=part*")
        .assertFailed(2, "'labels.json', a file that the job does not read");
    Files.setLastModifiedTime(output.resolve("labels.json"), FileTime.fromMillis(0));
    replace(output, output, "--read-option", "modifiedAfter=2000-01-01T00:00:00")
        .assertFailed(2, "labels.json");
    replace(output, output, "--read-option", "ignoreCorruptFiles=true")
        .assertFailed(2, "ignoreCorruptFiles");
    replace(input, file("thesis.tex")).assertFailed(2, "is a file");
  }

  @Test
  void keepsRawDataThatNoJobWrote() throws IOException {
    Path raw = file("raw/2023.csv");
    Path partitioned = file("years/y=1/x.json");
    replace(input, raw.getParent()).assertFailed(2, "'2023.csv'", "not a job's output");
    replace(input, folder.resolve("years")).assertFailed(2, "'y=1/x.json'");
    replace(input, raw).assertFailed(2, "is a file that the job does not read");
    assertThat(List.of(raw, partitioned)).allMatch(Files::exists);
    Files.delete(output.resolve("_SUCCESS"));
    replace(input, output).assertSucceeded();
  }

  @Test
  void replacesSubfoldersThatItReads() throws IOException {
    file("out/more/b.json");
    Run run = replace(output, output, "--read-option", "recursiveFileLookup=true");
    assertThat(run.lastLine()).startsWith("Wrote 2 rows");
    file("days/day=1/a.json");
    Path days = folder.resolve("days");
    replace(days, days, "--read-option", "recursiveFileLookup=true").assertFailed(2, "day=1");
    replace(days, days).assertSucceeded();
    assertThat(transform(spark, days).table()).containsExactly("a|day", "1|1");
  }

  @Test
  void doesNotFeedOnItsOwnOutput() throws IOException {
    file("other/a.json");
    replace(folder + "/o*", output).assertFailed(2, "holds the input");
    replace(folder, output, "--read-option", "recursiveFileLookup=true")
        .assertFailed(2, "holds the input");
    replace(folder, folder.resolve("other")).assertFailed(2, "other/a.json would be skipped");
  }

  @Test
  void keepsAFileThatArrivesDuringTheRun() throws IOException {
    Input source = new Input();
    source.path = output.toString();
    StagedOutput staged =
        StagedOutput.prepare(
            new JobContext(spark, System.out, System.err),
            "--output",
            new org.apache.hadoop.fs.Path(source.path),
            List.of(source),
            true);
    assertThatThrownBy(
            () ->
                staged.write(
                    staging -> {
                      file(staging.getName() + "/part-0.json");
                      file("out/part-1.json");
                    }))
        .hasMessageContaining("'part-1.json', a file that the job does not read");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("in.json", "out");
  }

  @ParameterizedTest
  @CsvSource({
    "_delta_log/00000000000000000000.json,Delta,delta",
    ".hoodie/hoodie.properties,Hudi,hudi",
    "metadata/v1.metadata.json,Iceberg,iceberg"
  })
  void leavesTablesToTheirOwnSources(String log, String name, String source) throws IOException {
    file("lake/t/" + log);
    Path part = file("lake/t/data/day=1/part-0.json");
    Path table = folder.resolve("lake/t");
    Path link = Files.createSymbolicLink(folder.resolve("link"), part.getParent());
    String words = name + " table " + table;
    List<Path> before = tree();
    for (Path place : List.of(table, table.getParent(), part.getParent(), part, link)) {
      transform(spark, place).assertFailed(2, words, "--input-format " + source);
      replace(input, place).assertFailed(2, words);
    }
    for (String glob : List.of("/lake/*", "/lake/t/*", "/l*e/*/data/*/*.json")) {
      transform(spark, folder + glob).assertFailed(2, words);
    }
    for (String format : List.of("parquet", "ragged-parquet", "text")) {
      transform(spark, table, "--input-format", format).assertFailed(2, words);
    }
    transform(spark, input, "--output", table.resolve("new")).assertFailed(2, words);
    replace(input, output, "--bad-rows", table).assertFailed(2, words, "--bad-rows");
    assertThat(tree()).isEqualTo(before);
  }

  @Test
  void keepsTheLogOfAStream() throws IOException {
    file("out/_spark_metadata/0");
    replace(input, output).assertFailed(2, "streaming output");
  }

  private Run replace(Object from, Path to, Object... options) {
    return transform(
        spark,
        from,
        Stream.concat(Stream.of("--output", to, "--overwrite"), Stream.of(options)).toArray());
  }

  private List<Path> tree() throws IOException {
    try (Stream<Path> entries = Files.walk(folder)) {
      return entries.sorted().toList();
    }
  }

  private Path file(String name) {
    try {
      Path file = folder.resolve(name);
      Files.createDirectories(file.getParent());
      return Files.writeString(file, "{\"a\":1}\n");
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
