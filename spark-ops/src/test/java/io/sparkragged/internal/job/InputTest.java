package io.sparkragged.internal.job;

import static io.sparkragged.internal.job.Run.transform;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(LocalSpark.class)
class InputTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"out,parquet", "out.orc,orc", "out.NDJSON,json", "out.jsonl.gz,json.gz"})
  void readsBackWhatItWrote(String name, String extension, SparkSession spark) throws IOException {
    Path output = folder.resolve(name);
    Run run = transform(spark, file("in.json", "{\"a\":[1,null]}\n{\"a\":[]}"), "--output", output);
    assertThat(run.assertSucceeded().lastLine()).startsWith("Wrote 2 rows to " + output);
    assertThat(output).isDirectoryContaining("glob:**/part-*." + extension);
    assertThat(transform(spark, output).table()).containsExactly("a", "[1, NULL]", "[]");
  }

  @ParameterizedTest
  @CsvSource({"out.feather,arrow", "out.tfrec,tfrecord", "out.tfrecords.gz,tfrecord.gz"})
  void writesAndReadsATrainersFormats(String name, String extension, SparkSession spark)
      throws IOException {
    Path output = folder.resolve(name);
    transform(spark, file("in.json", "{\"a\":[1,2]}"), "--output", output).assertSucceeded();
    assertThat(output).isDirectoryContaining("glob:**/part-*." + extension);
    assertThat(transform(spark, output).table()).containsExactly("a", "[1, 2]");
  }

  @Test
  void readsPartitionedFoldersAndGlobs(SparkSession spark) throws IOException {
    file("days/day=1/rows.jsonl", "{\"a\":10}");
    file("days/day=2/rows.jsonl", "{\"a\":20}");
    assertThat(transform(spark, folder.resolve("days")).table())
        .containsExactlyInAnyOrder("a|day", "10|1", "20|2");
    assertThat(transform(spark, folder + "/days/*2/*.jsonl").table()).containsExactly("a", "20");
  }

  @Test
  void takesARealNameLiterallyAndTellsTheFormatFromItsStart(SparkSession spark) throws IOException {
    file("rows 1", "{\"a\":1}");
    assertThat(transform(spark, file("rows [1]", "{\"a\":2}")).table()).containsExactly("a", "2");
  }

  @Test
  void readsSubfoldersOrStops(SparkSession spark) throws IOException {
    file("a.json", "{\"a\":1}");
    file("metadata/README.md", "No data.");
    assertThat(transform(spark, folder).table()).containsExactly("a", "1");
    file("more/b.json", "{\"a\":2}");
    transform(spark, folder).assertFailed(2, "more/b.json", "recursiveFileLookup=true");
    transform(spark, folder.getParent() + "/{" + folder.getFileName() + "}")
        .assertFailed(2, "more/b.json");
    Run all =
        transform(
            spark,
            folder,
            "--read-option",
            "recursiveFileLookup=true",
            "--read-option",
            "pathGlobFilter=*.json");
    assertThat(all.table()).containsExactlyInAnyOrder("a", "1", "2");
  }

  @Test
  void stopsAtFilesBesidePartitions(SparkSession spark) throws IOException {
    file("a.json", "{\"a\":1}");
    file("day=1/b.json", "{\"a\":2}");
    transform(spark, folder).assertFailed(2, "a.json would be skipped");
  }

  @Test
  void globsPassOverHiddenNamesThatTheyDoNotSpellOut(SparkSession spark) throws IOException {
    file(".data/out/part-0.json", "{\"a\":1}");
    file(".data/o,t [1] {2} 100%/part-0.json", "{\"a\":2}");
    file(".data/.out.ragged-new-1/part-0.json", "{\"a\":3}");
    file(".data/_raw/part-0.json", "{\"a\":4}");
    file(".data/out/part-1.json._COPYING_", "{\"a\":5}");
    for (String glob : List.of("*", "*/*", "*/part-0.json")) {
      assertThat(transform(spark, folder + "/.data/" + glob).table())
          .containsExactlyInAnyOrder("a", "1", "2");
    }
    assertThat(transform(spark, folder + "/.d*/{out,_raw}").table())
        .containsExactlyInAnyOrder("a", "1", "4");
    transform(spark, folder + "/*/out").assertFailed(2, "no file to read");
  }

  @Test
  void refusesWhatItCannotRead(SparkSession spark) throws IOException {
    transform(spark, folder.resolve("missing")).assertFailed(2, "missing does not exist");
    transform(spark, folder).assertFailed(2, "no file to read");
    transform(spark, file("notes", "hello")).assertFailed(2, "--input-format");
    transform(spark, file("empty.json", "")).assertFailed(1, "--schema");
    transform(spark, file("cut.parquet", "PAR1 and no more")).assertFailed(1, "cut.parquet");
    transform(spark, folder).assertFailed(2, "mixes json and parquet");
  }

  @Test
  void namesAMisspeltOptionOfSparksWriters(SparkSession spark) throws IOException {
    Path input = file("in.json", "{\"a\":1}");
    transform(spark, input, "--output", folder.resolve("out.csv"), "--write-option", "heder=false")
        .assertFailed(2, "--write-option", "'heder'", "'header'");
  }

  @Test
  void readsJsonAsWindowsSavesIt(SparkSession spark) throws IOException {
    Path input = file("in.jsonl", "\uFEFF{\"a\":\"é\"}\r\n\r\n  \r\n{\"a\":\"b\"}\r\n\r\n");
    assertThat(transform(spark, input).table()).containsExactly("a", "é", "b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"a\":[2 | ends too early",
        "{\"a\":[2]} and more | not valid JSON",
        "{\"a\":[2],\"a\":[3]} | Duplicate field",
        "null | not a JSON object",
        "[ | ends too early"
      })
  void neverTurnsMalformedJsonIntoNulls(String line, String words, SparkSession spark)
      throws IOException {
    Path input = file("in.jsonl", "{\"a\":[1]}\n" + line + "\n");
    transform(spark, input, "--schema", "a array<int>").assertFailed(1, words, line);
  }

  @ParameterizedTest
  @CsvSource({"\"two\",two,int", "2.5,2.5,int", "true,true,\"INT\""})
  void namesAValueThatDoesNotFitTheSchema(
      String json, String value, String type, SparkSession spark) throws IOException {
    transform(spark, file("in.jsonl", "{\"a\":[" + json + "]}"), "--schema", "a array<int>")
        .assertFailed(1, "the value '" + value + "' does not fit the type " + type);
  }

  private Path file(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }
}
