package io.sparkragged.internal.job;

import static io.sparkragged.internal.job.Run.transform;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Letters, words, keys, digits and columns all arrive as the file has them, or the job stops. */
@ExtendWith(LocalSpark.class)
class TextLossesTest {
  private static final String OPTION = "--read-option";
  private static final Charset CYRILLIC = Charset.forName("windows-1251");

  @TempDir Path folder;
  private SparkSession spark;

  @BeforeEach
  void keep(SparkSession spark) {
    this.spark = spark;
  }

  @Test
  void textWithoutAByteOrderMarkMustBeUtf8() throws IOException {
    spark.conf().set("spark.sql.files.maxPartitionBytes", "8k");
    String csv = "id,s\n" + "1,tea\n".repeat(3000) + "2,чай\n";
    String json = "{\"s\":\"tea\"}\n".repeat(1000) + "{\"s\":\"чай\"}\n";
    transform(spark, file("a.csv", csv, CYRILLIC)).assertFailed(1, "line 3002", "encoding=");
    transform(spark, folder.resolve("a.csv"), OPTION, "unescapedQuoteHandling=RAISE_ERROR")
        .assertFailed(1, "line 3002", "encoding=");
    transform(spark, file("a.jsonl.gz", json, CYRILLIC)).assertFailed(1, "line 1001", "encoding=");
    transform(spark, folder.resolve("a.jsonl.gz"), OPTION, "mode=DROPMALFORMED")
        .assertFailed(1, "line 1001", "encoding=");
    transform(spark, file("b.csv", "id,s\n1,a\n", UTF_16LE)).assertFailed(1, "line 1", "encoding=");
    transform(spark, file("c.csv", "id,café\n1,a\n", ISO_8859_1), "--bad-rows", folder.resolve("x"))
        .assertFailed(1, "line 1", "encoding=");
  }

  @Test
  void aGivenEncodingHoldsForFilesWithoutAMark() throws IOException {
    file("in/a.csv", "id,s\n1,чай\n", CYRILLIC);
    file("in/b.csv", "\uFEFFid,s\n2,сок\n");
    assertThat(transform(spark, folder.resolve("in"), OPTION, "encoding=windows-1251").table())
        .containsExactly("id|s", "1|чай", "2|сок");
  }

  @Test
  void wordsForNullStayWordsAmongText() throws IOException {
    Path input = file("a.csv", "s,n\nnull,NULL\nNULL,\n\\N,\\N\n#N/A,1\n,2\n\\N,\n\"\",\n,\n");
    Run run = transform(spark, input, "--with", "s=concat('<', s, '>')");
    assertThat(run.table())
        .containsExactly(
            "s|n",
            "<null>|NULL",
            "<NULL>|NULL",
            "<\\N>|NULL",
            "<#N/A>|1",
            "NULL|2",
            "NULL|NULL",
            "<>|NULL");
    assertThat(run.remarks()).contains("'s'", "nullValue=");
    Path names = file("b.csv", "s,n\nNULL,1\nnull,2\n");
    assertThat(transform(spark, names, OPTION, "nullValue=NULL", "--with", "s=length(s)").table())
        .containsExactly("s|n", "NULL|1", "4|2");
  }

  @Test
  void keysInAnotherLetterCaseAreOneColumn() throws IOException {
    file("in/p=1/a.jsonl", "{\"user\":1,\"at\":[{\"x\":1}]}\n{\"User\":2,\"AT\":[{\"X\":2}]}\n");
    assertThat(transform(spark, folder.resolve("in")).table())
        .containsExactly("at|p|user", "[{1}]|1|1", "[{2}]|1|2");
    Path array = file("a.json", "[{\"id\":1,\"m\":{\"k\":{\"X\":1}}}, {\"id\":7,\"ID\":2}]");
    assertThat(transform(spark, array, "--schema", "ID int, M map<string,struct<x:int>>").table())
        .containsExactly("ID|M", "1|{k -> {1}}", "2|NULL");
    transform(spark, array).assertFailed(1, "'id' twice", "--schema");
    Path cell = file("a.csv", "s\n\"{\"\"X\"\": 1}\"\n");
    assertThat(transform(spark, cell, "--schema", "s struct<x:int>").table()).endsWith("{1}");
    transform(spark, file("b.csv", "s\n{'x': 1} and more\n"), "--schema", "s struct<x:int>")
        .assertFailed(1, "'s'", "and more");
  }

  @Test
  void noKeyIsSpecial() throws IOException {
    assertThat(transform(spark, file("a.jsonl", "{\"\":1,\"_corrupt_record\":\"x\"}")).table())
        .containsExactly("_c0|_corrupt_record", "1|x");
  }

  @Test
  void numbersKeepTheirDigits() throws IOException {
    Path input =
        file("a.jsonl", "{\"id\":9007199254740993,\"v\":1.10}\n{\"id\":0.5,\"v\":\"x\"}\n");
    assertThat(transform(spark, input).table())
        .containsExactly("id|v", "9007199254740993|1.10", "0.5|x");
    assertThat(
            transform(spark, file("a.csv", "id,x\n9007199254740993.0,9007199254740992.0")).table())
        .endsWith("9007199254740993|9007199254740992");
  }

  @Test
  void wholeNumbersWithAPointAreReadExactly() throws IOException {
    Path csv =
        file(
            "a.csv",
            "id,ids\n17850.0,[1.0]\n,\"[nan, 2.0]\"\n9007199254740993.0,[9007199254740993.0]\n");
    Path json =
        file(
            "a.jsonl",
            """
            {"id": 17850.0, "ids": [1.0]}
            {"id": NaN, "ids": [null, 2.0]}
            {"id": 9007199254740993.0, "ids": [9007199254740993.0]}
            """);
    String[] table = {
      "id|ids", "17850|[1]", "NULL|[NULL, 2]", "9007199254740993|[9007199254740993]"
    };
    for (Path input : new Path[] {csv, json}) {
      assertThat(transform(spark, input).table()).containsExactly(table);
      assertThat(transform(spark, input, "--schema", "id bigint, ids array<bigint>").table())
          .containsExactly(table);
    }
    Path quoted =
        file("b.jsonl", "{\"id\": \"12\", \"n\": [1.5], \"x\": [\"0.1\"], \"y\": [\"z\"]}");
    assertThat(transform(spark, quoted, "--schema", "id int, x array<float>").table())
        .endsWith("12|[0.1]");
    transform(spark, quoted, "--schema", "y array<double>").assertFailed(1, "'y'", "'z'");
    transform(spark, quoted, "--schema", "n array<int>").assertFailed(1, "'n'", "'1.5'");
  }

  @Test
  void aDeclaredTypeChangesNoValue() throws IOException {
    Path csv = file("a.csv", "day\n2024-05-01 00:00:00\n2024-05-01 18:00:00\n");
    transform(spark, csv, "--schema", "day date").assertFailed(1, "18:00:00", "time of day");
    Path json =
        file(
            "a.jsonl",
            "{\"N\":1,\"d\":1.50}\n{\"n\":200,\"d\":2}\n{\"s\":{\"day\":\"2024-05-01T18:00\"}}\n");
    String schema = "n tinyint, d decimal(3,1), s struct<day:date>";
    transform(spark, json, "--schema", schema).assertFailed(1, "'n'", "'200'", "a.jsonl");
    BadRowsRun split =
        BadRowsRun.of(spark, folder, "transform", json, "--schema", schema)
            .assertCounts("read 3 rows: 1 good, 2 bad");
    assertThat(split.run().table()).endsWith("1|1.5|NULL");
    assertThat(split.column("raw_record")).contains("{\"n\":200,\"d\":2}");
    assertThat(split.column("d")).containsExactly("2.0", "null");
  }

  @Test
  void nanosecondsAreCutOnlyWhenAsked() throws IOException {
    Path input = file("a.csv", "at\n2024-05-01T18:00:00.123456789Z\n");
    transform(spark, input).assertFailed(1, "123456789", "truncateTimes=true");
    assertThat(transform(spark, input, OPTION, "truncateTimes=true").out()).contains(".123456|");
  }

  @Test
  void aColumnThatOnlySomeFilesHaveIsKept() throws IOException {
    file("csv/a.csv", "id\n1\n");
    file("csv/b.csv", "tags,id\n[7],2\n");
    file("json/a.json", "{\"id\":1}\n");
    file("json/b.json", "{\"tags\":[7],\"id\":2}\n");
    for (String kind : new String[] {"csv", "json"}) {
      assertThat(transform(spark, folder.resolve(kind)).table())
          .containsExactlyInAnyOrder("id|tags", "1|NULL", "2|[7]");
    }
  }

  @Test
  void aFirstRowOfIdsIsNotTakenForAHeader() throws IOException {
    for (String text :
        new String[] {"U7,0306406152,4.0\nU7,B0X1,5.0\n", "B0X1,5\n306,4\n", "u1,tea\nu2,jam\n"}) {
      transform(spark, file("a.csv", text)).assertFailed(1, "header=false");
    }
  }

  private Path file(String name, String text) throws IOException {
    return file(name, text, UTF_8);
  }

  private Path file(String name, String text, Charset charset) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    try (OutputStream stored = Files.newOutputStream(file);
        OutputStream out = name.endsWith(".gz") ? new GZIPOutputStream(stored) : stored) {
      out.write(text.getBytes(charset));
    }
    return file;
  }
}
