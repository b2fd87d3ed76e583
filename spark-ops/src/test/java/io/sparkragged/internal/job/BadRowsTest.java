package io.sparkragged.internal.job;

import static io.sparkragged.internal.job.Run.transform;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows on which a function fails. */
@ExtendWith(LocalSpark.class)
class BadRowsTest {
  private static final String LISTS =
      "SELECT * FROM VALUES (1, array(1, 2), 2), (2, array(3), 5), (3, array(4, 5), 0) AS t(id, a, n)";

  @TempDir Path folder;
  private SparkSession spark;

  @BeforeEach
  void keep(SparkSession spark) {
    this.spark = spark;
  }

  @Test
  void setsAsideTheRowsAsTheyWereRead() {
    BadRowsRun split =
        runWithBadRows(
                "transform",
                LISTS,
                "--with",
                "a=reverse_sequence(a, n)",
                "--with",
                "q=assert_true(n > 0, 'zero')",
                "--select",
                "id,a")
            .assertCounts("read 3 rows: 1 good, 2 bad");
    assertThat(split.run().table()).containsExactly("id|a", "1|[2, 1]");
    assertThat(split.bad().columns())
        .containsExactly("id", "a", "n", "reason", "input_file", "raw_record");
    Row first = split.bad().where("id = 2").head();
    assertThat(first.getList(1)).containsExactly(3);
    assertThat(first.getString(3)).contains("reverse_sequence", "5");
    assertThat(first.getString(4)).startsWith(folder.resolve("in").toString()).endsWith(".parquet");
    assertThat(split.bad().where("id = 3").head().getString(3)).contains("zero");
  }

  @Test
  void withoutItTheLastLineNamesFunctionValueAndFile() throws IOException {
    Path input = Files.writeString(folder.resolve("in.jsonl"), "{\"a\": [3], \"n\": 5}");
    transform(spark, input, "--with", "a=reverse_sequence(a, n)", "--output", folder.resolve("out"))
        .assertFailed(1, "reverse_sequence", "5", "(in " + input + ")");
  }

  @Test
  void aCleanRunReplacesOldBadRowsAndAFailedOneKeepsThem() {
    Path input = write(LISTS);
    BadRowsRun.of(spark, folder, "transform", input, "--with", "a=reverse_sequence(a, n)");
    Path bad = folder.resolve("bad");
    transform(spark, input, "--bad-rows", bad).assertFailed(2, "--overwrite");
    transform(spark, input, "--bad-rows", bad, "--overwrite", "--with", "x=nothing")
        .assertFailed(2, "nothing");
    assertThat(spark.read().parquet(bad.toString()).count()).isOne();
    BadRowsRun.of(spark, folder, "transform", input).assertCounts("read 3 rows: 3 good, 0 bad");
  }

  @Test
  void needsAFolderOfItsOwn() throws IOException {
    Path input = write(LISTS);
    Path out = folder.resolve("out");
    transform(spark, input, "--bad-rows", input, "--overwrite").assertFailed(2, "--input");
    transform(spark, input, "--bad-rows", out.resolve("bad"), "--output", out)
        .assertFailed(2, "--output");
    Path notes = Files.createDirectories(folder.resolve("notes/mine")).getParent();
    transform(spark, input, "--bad-rows", notes, "--overwrite")
        .assertFailed(2, "give --bad-rows a folder");
  }

  @Test
  void keepsAnInputsOwnReason() {
    BadRowsRun split =
        runWithBadRows(
            "transform", "SELECT 'mine' AS Reason, -1 AS n", "--with", "t=lengths_tile(1, n)");
    assertThat(split.column("Reason")).containsExactly("mine");
    assertThat(split.column("_reason").get(0)).contains("lengths_tile");
  }

  @Test
  void badRowsReachNoWindowOrGenerator() {
    BadRowsRun windowed =
        runWithBadRows(
                "transform",
                LISTS,
                "--with",
                "s=sum(size(reverse_sequence(a, n))) OVER ()",
                "--select",
                "id,s")
            .assertCounts("read 3 rows: 2 good, 1 bad");
    assertThat(windowed.run().table()).containsExactlyInAnyOrder("id|s", "1|4", "3|4");
    BadRowsRun exploded =
        runWithBadRows(
                "transform",
                LISTS,
                "--with",
                "e=explode(reverse_sequence(a, n))",
                "--with",
                "t=lengths_tile(e, 4 - e)",
                "--select",
                "id,e")
            .assertCounts("read 3 rows: 1 good, 2 bad");
    assertThat(exploded.run().table()).containsExactly("id|e", "1|2", "1|1");
  }

  @Test
  void aStarStandsForTheInputsColumnsAlone() {
    BadRowsRun split =
        runWithBadRows(
                "transform",
                "SELECT 2 AS `a b`, 3 AS c",
                "--with",
                "all=array(*, c * 2)",
                "--with",
                "r=floor(rand())",
                "--with",
                "text=concat('\uD83D\uDE00*', to_json(struct(*)))",
                "--with",
                "n=count(*) OVER ()",
                "--select",
                "text,n")
            .assertCounts("read 1 row: 1 good, 0 bad");
    assertThat(split.run().table().get(1))
        .endsWith("*{\"a b\":2,\"c\":3,\"all\":[2,3,6],\"r\":0}|1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "count(*) OVER ()", "explode(array(1))"})
  void everyRowKnowsItsFile(String other) {
    Path input = folder.resolve("in");
    spark
        .sql("SELECT id % 3 AS part, if(id % 5 = 0, -1, 1) AS n FROM range(0, 30, 1, 1)")
        .write()
        .partitionBy("part")
        .parquet(input.toString());
    Path out = folder.resolve("out");
    BadRowsRun split =
        BadRowsRun.of(
                spark,
                folder,
                "transform",
                input,
                "--with",
                "before=input_file_name()",
                "--with",
                "t=lengths_tile(1, n)",
                "--with",
                "after=concat(input_file_name(), size(t))",
                "--with",
                "other=" + other,
                "--output",
                out)
            .assertCounts("read 30 rows: 24 good, 6 bad");
    String named = "contains(%s, concat('part=', part))";
    assertThat(split.bad().where(named.formatted("input_file")).count()).isEqualTo(6);
    Dataset<Row> good = spark.read().parquet(out.toString());
    assertThat(good.where(named.formatted("before")).where(named.formatted("after")).count())
        .isEqualTo(24);
  }

  @Test
  void aPreviewStillAccountsForEveryRow() throws IOException {
    runWithBadRows(
            "transform",
            "SELECT if(id % 100 = 0, -1, 1) AS n FROM range(0, 40000, 1, 4)",
            "--with",
            "t=lengths_tile(1, n)")
        .assertCounts("read 40,000 rows: 39,600 good, 400 bad");
    try (Stream<Path> entries = Files.list(folder.resolve("bad"))) {
      assertThat(entries).allMatch(Files::isRegularFile);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"id", "row_number() OVER (ORDER BY id)"})
  void theSessionsSettingsDecideWhichRowsAreBad(String other) {
    spark.conf().set("spark.sql.legacy.timeParserPolicy", "LEGACY");
    spark.conf().set("spark.sql.adaptive.enabled", true);
    runWithBadRows(
            "transform",
            "SELECT id FROM range(0, 100, 1, 2)",
            "--with",
            "day=to_date('2024-01-31 or so', if(id < 0, 'yyyy', 'yyyy-MM-dd'))",
            "--with",
            "n=" + other)
        .assertCounts("read 100 rows: 100 good, 0 bad");
  }

  @Test
  void aRandomValueIsDrawnOnce() {
    Path out = folder.resolve("out");
    BadRowsRun split =
        runWithBadRows(
            "transform",
            "SELECT id FROM range(200)",
            "--with",
            "n=if(rand() < 0.5, -1, 1)",
            "--with",
            "t=lengths_tile(id, n)",
            "--output",
            out);
    Dataset<Row> good = spark.read().parquet(out.toString());
    assertThat(good.columns()).containsExactly("id", "n", "t");
    assertThat(split.bad().count()).isBetween(1L, 199L);
    assertThat(
            good.select("id").union(split.bad().select("id")).as(Encoders.LONG()).collectAsList())
        .hasSize(200)
        .doesNotHaveDuplicates();
  }

  @Test
  void aVocabularyIsFittedOnTheGoodRows() throws IOException {
    Path file = folder.resolve("words.json");
    runWithBadRows(
            "transform",
            "SELECT * FROM VALUES (array('kept'), 1), (array('lost'), 2) AS t(a, n)",
            "--fit-vocabulary",
            "a=" + file,
            "--with",
            "a=reverse_sequence(a, n)")
        .assertCounts("read 2 rows: 1 good, 1 bad");
    assertThat(Files.readString(file)).contains("kept").doesNotContain("lost");
  }

  @Test
  void sequencesSetsAsideAllEventsOfABadKey() {
    BadRowsRun split =
        runWithBadRows(
                "sequences",
                "SELECT * FROM VALUES ('a', 1, 7), ('a', 2, 8), ('b', 1, 9), ('b', 2, -1), (NULL, 1, 1) AS t(k, t, v)",
                "--key",
                "k",
                "--order-by",
                "t",
                "--collect",
                "v",
                "--with",
                "n=size(lengths_tile(v, v))")
            .assertCounts("read 5 rows: 2 good, 1 with a NULL key, 2 bad");
    assertThat(split.run().table()).containsExactly("k|v|n", "a|[7, 8]|15");
    assertThat(split.column("v")).containsExactly("-1", "9");
  }

  @Test
  void aggregationGoesOnWithoutBadIndicesAndSlices() {
    BadRowsRun split =
        runWithBadRows(
                "aggregate-gradients",
                """
                SELECT * FROM VALUES (1, 7, array(1d, 2d)), (2, 7, array(3d, 4d)), (3, 7, array(1d)),
                  (4, -1, array(1d, 1d)), (5, NULL, array(1d, 1d)), (6, 7, array(1d, NULL)),
                  (7, 8, array(5d)), (8, 7, NULL) AS t(id, i, v)""",
                "--indices",
                "i",
                "--values",
                "v")
            .assertCounts("read 8 rows: 4 good, 4 bad");
    assertThat(split.run().table()).containsExactly("index|value", "7|[4.0, 6.0]", "8|[5.0]");
    assertThat(split.column("id")).containsExactly("3", "4", "5", "6");
  }

  @Test
  void aRowOfListsIsBadAsAWhole() {
    BadRowsRun split =
        runWithBadRows(
                "aggregate-gradients",
                """
                SELECT * FROM VALUES (1, array(1, 2), array(array(1d), array(2d, 2d))),
                  (2, array(1, 2), array(array(1d))), (3, array(1, -2), array(array(1d), array(1d))),
                  (4, NULL, NULL) AS t(id, i, v)""",
                "--indices",
                "i",
                "--values",
                "v")
            .assertCounts("read 4 rows: 2 good, 2 bad");
    assertThat(split.run().table()).containsExactly("index|value", "1|[1.0]", "2|[2.0, 2.0]");
  }

  private BadRowsRun runWithBadRows(String job, String query, Object... options) {
    return BadRowsRun.of(spark, folder, job, write(query), options);
  }

  private Path write(String query) {
    Path input = folder.resolve("in");
    spark.sql(query).write().mode("overwrite").parquet(input.toString());
    return input;
  }
}
