package io.sparkragged.frame;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.Vocabulary;
import io.sparkragged.support.Failures;
import io.sparkragged.support.Plans;
import io.sparkragged.support.Results;
import io.sparkragged.support.Table;
import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(LocalSpark.class)
class VocabularyTest {
  private static final Path SAMPLE = Path.of("src/test/resources/vocabulary/version-1.json");

  @TempDir Path folder;

  @Test
  void ordersByCountThenValueUnderAnyPartitioning(SparkSession spark) {
    Dataset<Row> rows =
        spark.sql(
            "VALUES array(array('é', 'z', NULL), NULL), array(array('b', 'z', 'B', 'é', 'z')), NULL AS t(`a.b`)");
    assertThat(Vocabulary.fit(rows, "A.B").values()).containsExactly("z", "é", "B", "b");
    assertThat(Vocabulary.fit(rows.repartition(3), "a.b", 1, 5).values())
        .containsExactly("z", "é", "B");
    assertThat(Vocabulary.fit(rows, "a.b", 2, 1_000_000_000).values()).containsExactly("z", "é");
    assertThat(Vocabulary.fit(rows, "a.b", 9, 9).size()).isEqualTo(2);
  }

  @Test
  void encodesAndDecodesOnEveryPathWithoutExplodingOrJoining(SparkSession spark)
      throws IOException {
    Vocabulary words = Vocabulary.load(spark, SAMPLE.toString());
    Table.of(
            spark,
            "a array<array<string>>",
            "array(array('', 'new', NULL), NULL, array('tea'))",
            "NULL")
        .onEveryPath(
            path -> {
              Dataset<Row> encoded = words.encode(spark.table("t"), "a", "ids");
              Dataset<Row> both = words.decode(encoded, "ids", "a").orderBy("id");
              assertThat(Results.of(both))
                  .containsExactly(
                      "0, [['', NULL, NULL], NULL, ['tea']], [[4, 1, NULL], NULL, [2]]",
                      "1, NULL, NULL");
              assertThat(Plans.batchOperators(both).isEmpty()).isEqualTo(!path.isVectorized());
              assertThat(Plans.names(Plans.of(both)))
                  .noneMatch(name -> name.matches(".*(Generate|Join).*"));
            });
  }

  @Test
  void twoVocabulariesOfOneColumnStayApart(SparkSession spark) {
    Dataset<Row> rows = spark.range(7, 9, 1, 1).select(col("id").cast("int"));
    int functions = spark.sessionState().functionRegistry().listFunction().size();
    Dataset<Row> encoded = Vocabulary.fit(rows, "id").encode(rows, "id", "all");
    encoded = Vocabulary.fit(rows.where("id = 8"), "id").encode(encoded, "id", "few");
    assertThat(Results.of(encoded)).containsExactly("7, 2, 1", "8, 3, 2");
    assertThat(spark.sessionState().functionRegistry().listFunction().size()).isEqualTo(functions);
  }

  @Test
  void allCallsShareOneBroadcast(SparkSession spark) {
    Dataset<Row> rows = spark.range(3).toDF();
    Vocabulary ids = Vocabulary.fit(rows, "id");

    assertThat(ids.encode(rows, "id", "out").sameSemantics(ids.encode(rows, "id", "out"))).isTrue();
  }

  @Test
  void refusesWhatItCannotTranslate(SparkSession spark) throws IOException {
    Vocabulary words = Vocabulary.load(spark, SAMPLE.toString());
    Dataset<Row> rows =
        spark.range(1).selectExpr("id + 57 AS n", "0.5d AS d", "string(x'ff') AS s");
    Failures.assertFails(
        "decode",
        () -> words.decode(rows, "n", "out").collectAsList(),
        List.of("Vocabulary.decode", "57", "below 6"));
    assertThatThrownBy(() -> words.encode(rows, "n", "out"))
        .hasMessageContainingAll("string", "'n'", "bigint");
    assertThatThrownBy(() -> words.decode(rows, "s", "out"))
        .hasMessageContaining("must hold integers");
    assertThatThrownBy(() -> Vocabulary.fit(rows, "d")).hasMessageContaining("strings or integers");
    assertThatThrownBy(() -> Vocabulary.fit(rows, "s")).hasMessageContaining("not valid UTF-8");
    assertThatThrownBy(() -> Vocabulary.fit(rows, "n", 0, 9)).hasMessageContaining("at least 1");
    assertThatThrownBy(() -> Vocabulary.fit(rows, "n", 1, 1)).hasMessageContaining("at least 2");
  }

  @Test
  void savesWhatItLoadsAndReplacesOnlyWhenAsked(SparkSession spark) throws IOException {
    Vocabulary words = Vocabulary.load(spark, SAMPLE.toString());
    assertThat(words.values()).containsExactly("tea", "café \"crème\"\n", "", "日本語");
    String path = folder.resolve("new folder/words.json").toString();
    words.save(spark, path);
    assertThat(Path.of(path)).hasSameBinaryContentAs(SAMPLE);

    Vocabulary numbers =
        Vocabulary.fit(spark.sql("SELECT array(9223372036854775807, -1) AS a"), "a");
    assertThatThrownBy(() -> numbers.save(spark, path)).hasMessageContaining("already exists");
    assertThatThrownBy(() -> numbers.save(spark, folder.toString(), true))
        .hasMessageContaining("is a folder");
    assertThat(Vocabulary.load(spark, path)).isEqualTo(words);
    numbers.save(spark, path, true);
    assertThat(Vocabulary.load(spark, path).values()).containsExactly(-1L, Long.MAX_VALUE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "version" : 1 | "version" : 2   | format version 2
          "version" : 1 | "version" : "1" | its version
          -vocabulary   | -table          | its format
          "string"      | "bigint"        | id 2 is not a bigint
          "string"      | "double"        | its type
          "tea",        | ''              | its size is not 5
          "tea"         | ""              | ids 2 and 4 have one value
          "tea"         | null            | id 2 is not a string
          }             | }{}             | JSON
          """)
  void namesTheFaultOfAFile(String good, String bad, String named, SparkSession spark)
      throws IOException {
    Path file =
        Files.writeString(folder.resolve("bad.json"), Files.readString(SAMPLE).replace(good, bad));
    assertThatThrownBy(() -> Vocabulary.load(spark, file.toString()))
        .isInstanceOf(IOException.class)
        .hasMessageContainingAll("bad.json", named);
  }

  @Test
  void refusesAFileCutAnywhere(SparkSession spark) throws IOException {
    byte[] whole = Files.readAllBytes(SAMPLE);
    for (int length = 0; length < whole.length - 1; length++) {
      Path file = Files.write(folder.resolve("cut.json"), Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> Vocabulary.load(spark, file.toString()))
          .isInstanceOf(IOException.class)
          .hasMessageContainingAll("cut.json", "corrupt");
    }
  }

  @Test
  void aFileMayBeEditedByHand(SparkSession spark) throws IOException {
    Path file = folder.resolve("words.json");
    org.apache.hadoop.fs.Path stored = new org.apache.hadoop.fs.Path(file.toUri());
    try (OutputStream out = stored.getFileSystem(new Configuration()).create(stored)) {
      Files.copy(SAMPLE, out);
    }
    assertThat(folder.resolve(".words.json.crc")).exists();
    Files.writeString(file, Files.readString(SAMPLE).replace("tea", "coffee"));
    Vocabulary edited = Vocabulary.load(spark, file.toString());
    assertThat(edited.values()).startsWith("coffee");
    Files.writeString(file, Files.readString(SAMPLE).replace("\"tea\",", ""));
    assertThatThrownBy(() -> Vocabulary.load(spark, file.toString()))
        .hasMessageContainingAll("words.json", "its size is not 5");
    edited.save(spark, file.toString(), true);
    assertThat(folder.toFile().list()).containsExactly("words.json");
  }

  @Test
  void takesTheHadoopSettingsOfTheSession(SparkSession spark) throws IOException {
    spark.conf().set("fs.viewfs.mounttable.words.link./mounted", folder.toUri().toString());
    Vocabulary words = Vocabulary.load(spark, SAMPLE.toString());
    words.save(spark, "viewfs://words/mounted/words.json");
    assertThat(folder.resolve("words.json")).hasSameBinaryContentAs(SAMPLE);
    assertThat(Vocabulary.load(spark, "viewfs://words/mounted/words.json")).isEqualTo(words);
  }
}
