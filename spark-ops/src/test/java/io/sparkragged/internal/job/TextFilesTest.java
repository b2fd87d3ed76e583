package io.sparkragged.internal.job;

import static io.sparkragged.internal.job.Run.transform;
import static io.sparkragged.testkit.DataFrameAssert.assertThatDataFrame;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(LocalSpark.class)
class TextFilesTest {
  @TempDir Path folder;
  private SparkSession spark;

  @BeforeEach
  void keep(SparkSession spark) {
    this.spark = spark;
  }

  static Stream<Arguments> oneTable() {
    return Stream.of(
        arguments("a.csv", "UTF-8", "\uFEFF id , name \r\n\r\n1, é\r\n  \r\n2, \"b\"\r\n"),
        arguments("a.csv", "UTF-8", "sep=;\rid;name;\r1;é;\r;;\r2;b;\r"),
        arguments("a.txt", "UTF-16", "Report\t\r\n\t\r\nid\tname\r\n1\té\r\n2\tb"),
        arguments("a.tsv.gz", "UTF-32LE", "\uFEFF# made today, by me\nid|name\n1|é\n2|b\n"),
        arguments(
            "a.json",
            "UTF-16",
            "[\n {\"id\": 1, \"name\": \"é\"},\n {\"id\": 2, \"name\": \"b\"},\n]"),
        arguments("a.jsonl.gz", "UTF-8", "{\"id\":1,\"name\":\"é\"}{\n\"id\":2,\"name\":\"b\"}"));
  }

  @ParameterizedTest
  @MethodSource("oneTable")
  void readsOneTableHoweverItIsSaved(String name, String encoding, String text) throws IOException {
    Path input = file(name, text.getBytes(Charset.forName(encoding)));
    assertThat(transform(spark, input, "--with", "id=id + 1").table())
        .containsExactly("id|name", "2|é", "3|b");
  }

  @Test
  void findsTheTypes() throws IOException {
    Path input =
        file(
            "a.csv",
            """
            zip;long;n;x;ok;at;land;`a.b`;m;words
            007;99999999999999999999;1.234.567;1.234,5;TRUE;1/13/2024 9:05 PM;NA;"[[1. 2.]
             [3. nan]]";[array([1, 2], dtype=int32), None];['it\\'s', "b"]
            10;1;NA;-0,5;false;2/1/2024;NULL;[];[[3]];[]
            """);
    Path output = folder.resolve("out");
    transform(spark, input, "--output", output).assertSucceeded();
    assertThat(spark.read().parquet(output.toString()).schema().fields())
        .extracting(field -> field.dataType().simpleString())
        .containsExactly(
            "string",
            "string",
            "bigint",
            "double",
            "boolean",
            "timestamp_ntz",
            "string",
            "array<array<double>>",
            "array<array<bigint>>",
            "array<string>");
    assertThat(transform(spark, output).table())
        .endsWith(
            "007|99999999999999999999|1234567|1234.5|true|2024-01-13 21:05:00|NA|[[1.0, 2.0], [3.0, NaN]]|[[1, 2], NULL]|[it's, b]",
            "10|1|NULL|-0.5|false|2024-02-01 00:00:00|NULL|[]|[[3]]|[]");
  }

  @Test
  void stopsOnAnAmbiguousColumnOnlyIfItIsUsed() throws IOException {
    Path input = file("a.csv", "id,day,n,v\n1,01/02/2024,\"1,234\",[1 2 ... 9]\n");
    assertThat(transform(spark, input, "--select", "id").table()).containsExactly("id", "1");
    transform(spark, input, "--select", "day")
        .assertFailed(1, "'day'", "01/02/2024", "dateFormat=d/M/yyyy");
    transform(spark, input, "--select", "n").assertFailed(1, "'n'", "1,234", "decimal=.");
    transform(spark, input, "--select", "v").assertFailed(1, "'v'", "NumPy");
    assertThat(
            transform(
                    spark,
                    input,
                    "--select",
                    "day,n",
                    "--read-option",
                    "dateFormat=dd/MM/yyyy",
                    "--read-option",
                    "decimal=.")
                .table())
        .endsWith("2024-02-01|1234");
  }

  @ParameterizedTest
  @ValueSource(strings = {"128m", "2k"})
  void takesTheLastRowIntoAccount(String partBytes) throws IOException {
    spark.conf().set("spark.sql.files.maxPartitionBytes", partBytes);
    String start = "Title\n\nn,day,note\n" + "1,01/02/2024,x\n".repeat(500);
    Path output = folder.resolve("out");
    transform(spark, file("a.csv", start + "2.5,13/02/2024,y\n"), "--output", output)
        .assertSucceeded();
    assertThat(spark.read().parquet(output.toString()).groupBy("n", "day").count().collectAsList())
        .extracting(Row::toString)
        .containsExactlyInAnyOrder("[1.0,2024-02-01,500]", "[2.5,2024-02-13,1]");
    transform(spark, file("b.csv", start + "2,3\n"), "--select", "n")
        .assertFailed(1, "b.csv", "line 504", "2 fields");
  }

  /** In the second case, the parts inside the long cell look like rows. */
  @ParameterizedTest
  @ValueSource(ints = {0, 2000})
  void readsEachRowOnceHoweverTheFileIsSplit(int quotedLines) throws IOException {
    spark.conf().set("spark.sql.files.maxPartitionBytes", "1001");
    String text = "n,s\r\n1,\"" + "7,é\r".repeat(quotedLines) + "\"\n" + "1,é\r\n1,é\r".repeat(900);
    Path input = file("a.csv", text.getBytes(Charset.forName("windows-1252")));
    Path output = folder.resolve("out");
    transform(spark, input, "--read-option", "encoding=windows-1252", "--output", output)
        .assertSucceeded();
    assertThat(
            spark.read().parquet(output.toString()).selectExpr("sum(n)", "sum(length(s))").head())
        .hasToString("[1801,%d]", 1800 + 4 * quotedLines);
  }

  @Test
  void aLenientModeKeepsOrDropsMalformedRows() throws IOException {
    Path csv = file("a.csv", "n,s\n1,a\n2\nx,b\n4,\"open\n5,c\n");
    String schema = "n int, s string";
    assertThat(
            transform(spark, csv, "--schema", schema, "--read-option", "mode=PERMISSIVE").table())
        .containsExactly("n|s", "1|a", "2|NULL", "NULL|b", "4|open", "5|c");
    assertThat(
            transform(
                    spark,
                    csv,
                    "--schema",
                    schema,
                    "--read-option",
                    "mode=DROPMALFORMED",
                    "--select",
                    "s")
                .table())
        .containsExactly("s", "a", "c");
    Path json = file("a.jsonl", "{\"n\":1}\n{\"n\n{\"N\":2}\n");
    assertThat(
            transform(spark, json, "--schema", "n int", "--read-option", "mode=DROPMALFORMED")
                .table())
        .containsExactly("n", "1", "2");
  }

  @Test
  void aValueThatDoesNotFitIsNotTakenForACorruptFile() throws IOException {
    Path input = file("a.csv", "n\n1\n1.5\n2\n");
    spark.conf().set("spark.sql.files.ignoreCorruptFiles", true);
    transform(spark, input, "--schema", "n int").assertFailed(1, "'1.5'", "a.csv");
  }

  @Test
  void takesNoValuesFromFoldersThatAFilterRulesOut() throws IOException {
    file("in/day=1/a.csv", "n\n1\n");
    file("in/day=2/a.csv", "n\n1.5\n");
    assertThat(
            transform(spark, folder.resolve("in"), "--schema", "n int", "--where", "day = 1")
                .table())
        .containsExactly("n|day", "1|1");
  }

  @Test
  void readsLinesWithACustomEnd() throws IOException {
    for (Path input : List.of(file("a.csv", "n|1|2"), file("a.json", "{\"n\":1}|{\"n\":2}"))) {
      assertThat(transform(spark, input, "--read-option", "lineSep=|").table())
          .containsExactly("n", "1", "2");
    }
    transform(spark, file("b.csv", "n,s~|1,~~|2~|"), "--read-option", "lineSep=~|")
        .assertFailed(1, "line 3", "1 field");
  }

  @Test
  void aStrayQuoteIsTextIfTheOptionSaysSo() throws IOException {
    Path input = file("a.csv", "n,s\n1,\"a\"b\n2,c\n");
    assertThat(
            transform(spark, input, "--read-option", "unescapedQuoteHandling=STOP_AT_DELIMITER")
                .table())
        .containsExactly("n|s", "1|\"a\"b", "2|c");
  }

  @Test
  void jsonThatIsRewrittenKeepsItsPartitionsAndDates() throws IOException {
    file("in/p=a/1.jsonl", "{\"at\":\"2/1/2024\"}\n{\"AT\":\"13/1/2024\"}\n{\"at\n");
    Path input = folder.resolve("in");
    assertThat(transform(spark, input, "--read-option", "mode=DROPMALFORMED").table())
        .containsExactly("at|p", "2024-01-02|a", "2024-01-13|a");
    assertThat(
            transform(
                    spark,
                    input,
                    "--schema",
                    "P string, at date",
                    "--read-option",
                    "mode=PERMISSIVE")
                .table())
        .containsExactly("P|at", "a|2024-01-02", "a|2024-01-13", "a|NULL");
  }

  @Test
  void refusesWhatWouldBeMisread() throws IOException {
    transform(spark, file("a.csv", "a,b\n1,\"x\n2,y\n")).assertFailed(1, "line 2", "never closed");
    transform(spark, file("b.csv", "a,b\n1,2,3\n4,5,6\n")).assertFailed(1, "line 2", "3 fields");
    transform(spark, file("c.csv", "1,x\n2,y\n")).assertFailed(1, "no header", "--schema");
    transform(spark, file("d.csv", "a\nПривет\n".getBytes(Charset.forName("windows-1251"))))
        .assertFailed(1, "encoding=");
    transform(spark, file("e.csv", "a\n2024-01-01\n2024-01-02\n2024-02-30\n"))
        .assertFailed(1, "2024-02-30", "date");
    transform(spark, file("f.csv", "a,b\n1,x\n"), "--schema", "a int, b int", "--select", "a")
        .assertFailed(1, "'b'", "'x'");
    transform(spark, folder.resolve("f.csv"), "--read-option", "decimal=x")
        .assertFailed(2, "decimal");
  }

  @Test
  void letsTheSchemaAndTheOptionsWin() throws IOException {
    Path input = file("a.csv", "a,b,c\n007,\"[1, 2]\",x\n8\n");
    assertThat(
            transform(
                    spark,
                    input,
                    "--schema",
                    "B array<float>, a int",
                    "--read-option",
                    "mode=DROPMALFORMED")
                .table())
        .containsExactly("B|a", "[1.0, 2.0]|7");
    assertThat(transform(spark, file("b.csv", "1,x\n2,y\n"), "--schema", "n int, s string").table())
        .containsExactly("n|s", "1|x", "2|y");
  }

  @Test
  void readsFoldersOfUnlikeFiles() throws IOException {
    file("csv/part=1/a [1].csv", "a,b\n1,\"say \\\"x\\\"\"\n");
    file("csv/part=2/b.csv", "b;a\ny;2\n");
    file("csv/part=2/empty.csv", "");
    assertThat(transform(spark, folder.resolve("csv")).table())
        .containsExactlyInAnyOrder("a|b|part", "1|say \"x\"|1", "2|y|2");
    file("csv/part=3/c.csv", "c,d\n1,z\n");
    transform(spark, folder.resolve("csv")).assertFailed(1, "c.csv", "[c, d]");
    file("json/part=1/a b.json", "{\"a\":1}\n");
    file("json/part=2/b.json", "[{\"a\":2}]");
    assertThat(transform(spark, folder.resolve("json")).table())
        .containsExactlyInAnyOrder("a|part", "1|1", "2|2");
  }

  @Test
  void typesTheDatesOfJsonFromAllRows() throws IOException {
    Path input =
        file(
            "a.jsonl",
            "{\"t\":\"2/1/2024\",\"s\":\"007\"}\n".repeat(1000) + "{\"t\":\"12/25/2023\"}\n");
    assertThat(transform(spark, input).table()).startsWith("s|t", "007|2024-02-01");
    assertThat(transform(spark, input, "--schema", "t timestamp").table())
        .startsWith("t", "2024-02-01 00:00:00");
  }

  @ParameterizedTest
  @ValueSource(strings = {"out.csv", "out.tsv.gz"})
  void readsBackWhatItWrote(String name) {
    Dataset<Row> rows =
        spark.sql(
            """
            SELECT * FROM VALUES
              (timestamp_micros(1), 1L, ' a,"b"\\n\\\\', array(array(1.5D, NULL, double('NaN'))), array('x"', '1')),
              (NULL, NULL, NULL, NULL, NULL),
              (timestamp_micros(2), 2L, '', array(), array())
            AS rows(t, `n.n`, s, m, w)
            """);
    rows.coalesce(1).write().parquet(folder.resolve("in").toString());
    transform(spark, folder.resolve("in"), "--output", folder.resolve(name)).assertSucceeded();
    transform(spark, folder.resolve(name), "--output", folder.resolve("back")).assertSucceeded();
    assertThatDataFrame(spark.read().parquet(folder.resolve("back").toString())).isEqualTo(rows);
  }

  @ParameterizedTest
  @ValueSource(strings = {"s", "s, s AS t"})
  void readsBackItsOwnText(String columns) {
    Dataset<Row> rows =
        spark
            .sql("VALUES 'null', 'NULL', NULL, '', '#N/A', '<NA>', 'NA', 'tea' AS words(s)")
            .selectExpr(columns.split(","));
    rows.coalesce(1).write().parquet(folder.resolve("in").toString());
    transform(spark, folder.resolve("in"), "--output", folder.resolve("a.csv")).assertSucceeded();
    transform(spark, folder.resolve("a.csv"), "--output", folder.resolve("back")).assertSucceeded();
    assertThatDataFrame(spark.read().parquet(folder.resolve("back").toString())).isEqualTo(rows);
  }

  private Path file(String name, String text) throws IOException {
    return file(name, text.getBytes(UTF_8));
  }

  private Path file(String name, byte[] bytes) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    try (OutputStream stored = Files.newOutputStream(file);
        OutputStream out = name.endsWith(".gz") ? new GZIPOutputStream(stored) : stored) {
      out.write(bytes);
    }
    return file;
  }

  @Test
  void longIdsBesideAFractionStayDistinct() throws IOException {
    Path input = file("a.csv", "id,n\n9007199254740993,1\n9007199254740992,2\n1.5,3\n");
    assertThat(transform(spark, input).table())
        .contains("9007199254740993|1", "9007199254740992|2");
  }

  @Test
  void aPatternThatWouldDropTheTimeIsRefused() throws IOException {
    Run run =
        transform(
            spark,
            file("a.csv", "id,at\n1,01/02/2024 09:30\n"),
            "--read-option",
            "timestampFormat=dd/MM/yyyy hh:mm");
    assertThat(run.status()).isNotZero();
    assertThat(run.lastLine()).contains("HH");
  }
}
