package io.sparkragged.frame;

import static io.sparkragged.frame.Frames.assertFails;
import static io.sparkragged.frame.Frames.assertRefused;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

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
  private static final Path SAMPLE = Path.of("src/test/resources/vocabulary/version-2.json");
  private static final Path VERSION_1 = SAMPLE.resolveSibling("version-1.json");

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
  void countsSeveralColumnsAndFieldsTogether(SparkSession spark) {
    Dataset<Row> rows =
        spark.sql(
            """
            SELECT 1Y AS `a.b`, named_struct('b', 2, 'c.d', named_struct('e', array(3, 3))) AS a,
              array(array(named_struct('item', 4L), NULL), NULL, array(named_struct('item', 1L))) AS visits,
              array(named_struct('item', 4, 'word', 'x')) AS events""");
    List<String> columns = List.of("a.b", "A.c.d.E", "visits.item", "events.item");
    Vocabulary items = Vocabulary.fit(rows, columns, 1, 9, List.of());

    assertThat(items.values()).containsExactly(1L, 3L, 4L);
    assertThat(items.counts()).containsExactly(2L, 2L, 2L);
    assertThat(Results.of(items.encode(rows, "visits.item", "ids").select("ids")))
        .containsExactly("[[4, NULL], NULL, [2]]");
    assertRefused(() -> Vocabulary.fit(rows, "events.price"), "'events' has no field 'price'");
    assertRefused(() -> Vocabulary.fit(rows, "event.item"), "no column 'event.item'");
    assertRefused(() -> items.extend(rows, List.of("a.b", "events.word"), 1, 9), "'events.word'");
    assertRefused(() -> items.extend(rows, List.of("a.b", "A.B"), 1, 9), "twice");
    assertRefused(() -> items.extend(rows, List.of(), 1, 9), "at least one column");
  }

  @Test
  void reservedWordsComeFirstWhetherTheyOccurOrNot(SparkSession spark) {
    Dataset<Row> rows =
        spark.sql("SELECT array('b', 'a', 'b', '[CLS]', 'a', 'b') AS words, 1 AS n");
    List<String> words = List.of("words");
    Vocabulary fitted = Vocabulary.fit(rows, words, 2, 5, List.of("[MASK]", "[CLS]"));

    assertThat(fitted.values()).containsExactly("[MASK]", "[CLS]", "b");
    assertThat(fitted.counts()).containsExactly(0L, 1L, 3L);
    assertThat(Vocabulary.fit(rows, List.of("n"), 1, 9, List.of(-1)).values())
        .containsExactly(-1L, 1L);
    assertRefused(() -> Vocabulary.fit(rows, words, 1, 3, List.of("x", "y")), "at least 4");
    assertRefused(() -> Vocabulary.fit(rows, words, 1, 9, List.of("x", "x")), "'x'", "2 and 3");
    assertRefused(
        () -> Vocabulary.fit(rows, List.of("n"), 1, 9, List.of("x")), "reserved words [x]");
  }

  @Test
  void extendingKeepsEveryIdAndAddsUpTheCounts(SparkSession spark) {
    Vocabulary monday = Vocabulary.fit(spark.sql("SELECT array('a', 'a', 'b', 'c') AS w"), "w");
    Dataset<Row> tuesday =
        spark
            .sql("SELECT explode(array('c', 'c', 'c', 'b', 'x', 'y', 'z', 'z', NULL)) AS w")
            .repartition(3);
    Vocabulary all = monday.extend(tuesday, "w");

    assertThat(all.values()).containsExactly("a", "b", "c", "z", "x", "y");
    assertThat(all.counts()).containsExactly(2L, 2L, 4L, 2L, 1L, 1L);
    assertThat(monday.counts()).containsExactly(2L, 1L, 1L);
    assertThat(monday.extend(tuesday, "w", 2, 99).counts()).containsExactly(2L, 2L, 4L, 2L);
    assertThat(monday.extend(tuesday, "w", 1, 5).counts()).containsExactly(2L, 2L, 4L);
    assertThat(all.extend(tuesday.where("false"), "w").counts()).isEqualTo(all.counts());
    assertRefused(() -> monday.extend(tuesday, "w", 1, 4), "is 4 but must be at least 5");
  }

  @Test
  void takesValuesAsTheyAreGiven(SparkSession spark) {
    Vocabulary numbers = Vocabulary.fromValues(List.of(7, (byte) -1, Long.MAX_VALUE));
    Vocabulary words = Vocabulary.fromValues(List.of("é😀", ""));

    assertThat(numbers.counts()).containsExactly(0L, 0L, 0L);
    assertThat(List.of(numbers.idOf(-1L), numbers.idOf(8), words.idOf(""), words.idOf("é😀")))
        .containsExactly(3, Vocabulary.UNKNOWN_ID, 3, 2);
    assertThat(Vocabulary.fromValues(List.of()).extend(spark.range(1).toDF(), "id").values())
        .containsExactly(0L);
    assertRefused(() -> numbers.idOf("7"), "'7'", "not an integer");
    assertRefused(() -> Vocabulary.fromValues(List.of("a", 1)), "'1'", "not a string");
    assertRefused(() -> Vocabulary.fromValues(Arrays.asList(1, null)), "'null'");
    assertRefused(() -> Vocabulary.fromValues(List.of(String.valueOf((char) 0xd800))), "Unicode");
  }

  @Test
  void aFileOfVersion1HasCountsOfZeroUntilItIsExtended(SparkSession spark) throws IOException {
    Vocabulary old = Vocabulary.load(spark, VERSION_1.toString());
    Dataset<Row> rows = spark.sql("SELECT array('', 'jam', '') AS words, 6 AS n");

    assertThat(old.values()).containsExactly("tea", "café \"crème\"\n", "", "日本語");
    assertThat(old.counts()).containsExactly(0L, 0L, 0L, 0L);
    assertRefused(() -> old.sampleNegatives(rows, "n", 1, "n", "out"), "no counts");
    assertThat(negatives(old.sampleNegatives(rows, List.of(), 4, "n", "out", 0)))
        .containsExactly("[2, 3, 4, 5]");
    Vocabulary counted = old.extend(rows, "words");
    assertThat(counted.counts()).containsExactly(0L, 0L, 2L, 0L, 1L);
    assertThat(negatives(counted.sampleNegatives(rows, "n", 1, "n", "out"))).containsExactly("[4]");
  }

  @Test
  void negativesAreTheSameOnEveryPathAndNeverReserved(SparkSession spark) throws IOException {
    Vocabulary words = Vocabulary.load(spark, SAMPLE.toString());
    double rare = Math.pow(7, 0.75) / (Math.pow(7, 0.75) + Math.pow(5e9, 0.75));
    Table.of(spark, "seen array<int>", "array(3, NULL, 0, -1, 99)", "array()", "NULL")
        .onEveryPath(
            path -> {
              Dataset<Row> drawn = words.sampleNegatives(spark.table("t"), "seen", 1, "id", "out");
              List<Row> rows =
                  drawn
                      .orderBy("id")
                      .selectExpr("out.ids[0]", "out.probabilities[0]")
                      .collectAsList();
              assertThat(rows).extracting(row -> row.get(0)).containsExactly(5L, 3L, null);
              assertThat(rows.get(0).getDouble(1)).isCloseTo(rare, withinPercentage(1e-6));
            });
  }

  @Test
  void negativesNameWhatIsWrong(SparkSession spark) throws IOException {
    Vocabulary words = Vocabulary.load(spark, SAMPLE.toString());
    Dataset<Row> rows = spark.range(3, 4).selectExpr("id", "'x' AS s", "array(0) AS none");
    Dataset<Row> one = words.sampleNegatives(rows, "none", 1, "id", "one");

    assertThat(
            negatives(
                words.sampleNegatives(one, "none", 2, "id", "out").where("size(one.ids) = 1")))
        .containsExactly("[3, 5]");
    assertFails(
        () -> words.sampleNegatives(rows, "id", 2, "id", "out").collectAsList(),
        "Vocabulary.sampleNegatives: count is 2, but exclude leaves only 1 of the 2 ids");
    assertRefused(() -> words.sampleNegatives(rows, "id", 3, "id", "out"), "only 2 ids");
    assertRefused(() -> words.sampleNegatives(rows, "id", -1, "id", "out"), "count is -1");
    assertRefused(() -> words.sampleNegatives(rows, "s", 1, "id", "out"), "'s'", "integers");
    assertRefused(() -> words.sampleNegatives(rows, "id", 1, "s", "out"), "seed", "string");
    assertRefused(
        () -> words.sampleNegatives(rows, List.of(), 1, "id", "out", Double.NaN), "power");
  }

  @Test
  void becomesASqlFunction(SparkSession spark) {
    Vocabulary.fromValues(List.of("a", "b")).register(spark, "word_id");
    Dataset<Row> before =
        spark.sql(
            "SELECT word_id('b') AS b, WORD_ID(values => array('a', 'z', NULL)), word_id(NULL)");
    Vocabulary other = Vocabulary.fromValues(List.of("b"));
    other.register(spark, "word_id");

    assertThat(Results.of(before.selectExpr("*", "word_id('b')")))
        .containsExactly("3, [2, 1, NULL], NULL, 2");
    assertFails(
        () -> spark.sql("SELECT word_id(1)"), "word_id: values has the type int", "strings");
    assertRefused(() -> other.register(spark, "size"), "a function of Spark");
    assertRefused(() -> other.register(spark, "a.b"), "'a.b'");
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
        spark.range(1).selectExpr("id + 57 AS n", "true AS d", "string(x'ff') AS s");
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
    assertThat(words.counts()).containsExactly(9L, 5_000_000_000L, 0L, 7L);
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
          "version" : 2 | "version" : 3   | format version 3
          "version" : 2 | "version" : "2" | its version
          "reserved" : 1| "reserved" : 5  | not a number from 0 to 4
          "counts"      | "sums"          | no list of counts
          9,            | ''              | one count for each of its 4 values
          9,            | 9, 9,           | one count for each of its 4 values
          9,            | -9,             | the count of id 2
          9,            | 9.5,            | the count of id 2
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

  private static List<String> negatives(Dataset<Row> drawn) {
    return Results.of(drawn.selectExpr("sort_array(out.ids)"));
  }
}
