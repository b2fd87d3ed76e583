package io.sparkragged.internal.job;

import static io.sparkragged.internal.job.Run.transform;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The folders and file names of Hugging Face, TensorFlow Datasets, RecBole and MovieLens. */
@ExtendWith(LocalSpark.class)
class DatasetFoldersTest {
  @TempDir Path folder;
  @TempDir Path scratch;
  private SparkSession spark;

  @BeforeEach
  void keep(SparkSession spark) {
    this.spark = spark;
  }

  @Test
  void readsOnlyTheShardsOfASavedDataset() throws IOException {
    Path saved = savedDataset("set [1]", 1);
    data("set [1]/cache-0a1b.arrow", "ragged-arrow", 7);
    data("set [1]/data-00000-of-00002.arrow", "ragged-arrow", 8);

    assertThat(transform(spark, saved).table()).containsExactly("a", "1");
    assertThat(transform(spark, saved.resolve("cache-0a1b.arrow")).table())
        .containsExactly("a", "7");
    assertThat(spark.read().format("ragged-arrow").load(folder + "/set*").collectAsList())
        .hasToString("[[1]]");
    Path other = savedDataset("other", 2);
    assertThatThrownBy(
            () ->
                spark
                    .read()
                    .format("ragged-arrow")
                    .load(other.toString(), folder + "/set*")
                    .count())
        .hasStackTraceContaining("set pathGlobFilter");
    transform(spark, saved, "--output", saved, "--overwrite")
        .assertFailed(2, "a file that the job does not read");
    assertThat(saved.resolve("state.json")).exists();
  }

  @Test
  void mergesSplitsOnlyWhenAsked() throws IOException {
    savedDataset("train", 1);
    text("dataset_dict.json", "{\"splits\": [\"train\", \"test\"]}");
    assertThat(transform(spark, folder).table()).containsExactly("a", "1");

    savedDataset("test", 2);
    transform(spark, folder).assertFailed(2, "DatasetDict", "train", "test");
    DataFrameReader reader = spark.read().format("ragged-arrow").schema("a int");
    assertThatThrownBy(() -> reader.load(folder.toString()).count())
        .hasStackTraceContaining("DatasetDict");
    assertThat(transform(spark, folder + "/*").table()).containsExactlyInAnyOrder("a", "1", "2");
  }

  @Test
  void readsASnapshotOfTheHub() throws IOException {
    text("README.md", "# A data set");
    data("data/train-00000-of-00001.parquet", "parquet", 1);
    assertThat(transform(spark, folder).table()).containsExactly("a", "1");
    data("data/test-00000-of-00001.parquet", "parquet", 2);
    transform(spark, folder).assertFailed(2, "splits test and train");
    assertThat(transform(spark, folder.resolve("data")).remarks())
        .contains("splits test and train");
  }

  @Test
  void readsTensorFlowDatasets() throws IOException {
    for (String name : List.of("dataset_info.json", "features.json", "label.labels.txt")) {
      text(name, "{}");
    }
    data("digits-train.tfrecord-00000-of-00002", "ragged-tfrecord", 1);
    data("digits-train.tfrecord-00001-of-00002", "ragged-tfrecord", 2);
    assertThat(transform(spark, folder).table()).containsExactlyInAnyOrder("a", "1", "2");
    DataFrameReader reader = spark.read().format("ragged-tfrecord");
    assertThat(reader.load(folder.toString()).count()).isEqualTo(2);

    data("digits-test.tfrecord-00000-of-00001", "ragged-tfrecord", 3);
    transform(spark, folder).assertFailed(2, "splits test and train");
    assertThatThrownBy(() -> reader.load(folder.toString()).count())
        .hasStackTraceContaining("splits test and train");
  }

  @Test
  void skipsOnlyWhatIsNoDataBesideText() throws IOException {
    text("README.md", "# Places");
    text("state.json", "{\"a\":1}");
    text("READ,{me}.json", "{\"a\":2}");
    assertThat(transform(spark, folder).table()).containsExactlyInAnyOrder("a", "1", "2");
  }

  @Test
  void skipsADescriptionBesidePartitionsAndKeepsTheUsersFilter() throws IOException {
    text("README.md", "# Days");
    data("day=1/rows.parquet", "parquet", 5);
    assertThat(transform(spark, folder).table()).containsExactly("a|day", "5|1");
    data("day=1/rows.old", "parquet", 6);
    assertThat(transform(spark, folder, "--read-option", "pathGlobFilter=*.parquet").table())
        .containsExactly("a|day", "5|1");
  }

  @ParameterizedTest
  @CsvSource({
    "train-00000-of-00001, ragged-tfrecord, false",
    "train.record, ragged-tfrecord, true",
    "train.tfrecord.gz-00000-of-00001, ragged-tfrecord, true",
    "train.json-00000-of-00001.gz, json, true",
    "train.parquet-00000-of-00001, parquet, false"
  })
  void tellsTheFormatOfAShard(String name, String source, boolean gzip) throws IOException {
    Path file = data(name, source, 5);
    assertThat(transform(spark, gzip ? compress(file) : file).table()).containsExactly("a", "5");
  }

  @ParameterizedTest
  @ValueSource(strings = {"clicks.inter", "u.data", "app.log.1", "clicks", "clicks.inter.gz"})
  void readsDelimitedTextUnderAnyName(String name) throws IOException {
    Path file = text(name, "ORCID\tb\n1\t2\n");
    assertThat(transform(spark, name.endsWith(".gz") ? compress(file) : file).table())
        .containsExactly("ORCID|b", "1|2");
  }

  @Test
  void takesNothingElseForATable() throws IOException {
    for (String content :
        List.of("{\u0000,\u0005\n,\n", "%PDF-1.4\na,b\nc,d", "Two words\nand three more")) {
      transform(spark, text("other.bin", content)).assertFailed(2, "--input-format");
    }
    transform(spark, compress(text("packed", "a,b\n1,2\n"))).assertFailed(2, "gzip", ".gz");
    text("films/films.inter", "a\tb\n1\t2\n");
    text("films/films.item", "b\tc\n2\t3\n");
    transform(spark, folder.resolve("films")).assertFailed(2, "mixes .inter and .item");
  }

  private Path savedDataset(String name, int value) throws IOException {
    text(name + "/dataset_info.json", "{}");
    text(
        name + "/state.json", "{\"_data_files\": [{\"filename\": \"data-00000-of-00001.arrow\"}]}");
    return data(name + "/data-00000-of-00001.arrow", "ragged-arrow", value).getParent();
  }

  private Path data(String name, String source, int value) throws IOException {
    spark
        .sql("SELECT " + value + " a")
        .write()
        .format(source)
        .mode("overwrite")
        .save(scratch.toString());
    try (DirectoryStream<Path> parts = Files.newDirectoryStream(scratch, "part-*")) {
      return Files.write(text(name, ""), Files.readAllBytes(parts.iterator().next()));
    }
  }

  private Path text(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text, UTF_8);
  }

  private static Path compress(Path file) throws IOException {
    byte[] plain = Files.readAllBytes(file);
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(plain);
    }
    return file;
  }
}
