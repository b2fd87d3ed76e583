package io.sparkragged.internal.job;

import static io.sparkragged.internal.job.Run.transform;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Records that cannot be parsed. */
@ExtendWith(LocalSpark.class)
class BadRecordsTest {
  private static final String OPTION = "--read-option";

  @TempDir Path folder;
  private SparkSession spark;

  @BeforeEach
  void keep(SparkSession spark) {
    this.spark = spark;
  }

  @ParameterizedTest
  @CsvSource({"UTF-8, LF", "UTF-16, CRLF"})
  void theRestOfACsvFileReadsAsIfItStoodAlone(Charset charset, String ends) throws IOException {
    String start = "Title\n\nid;word;at\n1; ada ;2024-01-31\n";
    String rest = "3;\"two\nlines; \"\"quoted\"\"\";\n\n4;\"\";2024-02-01\n5;NULL;2024-02-02\n";
    String faulty = start + "2;short\n6;\"open;2024-01-01\n" + rest + "7;x;2024-02-30\n8;a;b;c";
    String end = ends.equals("LF") ? "\n" : "\r\n";
    Path clean =
        Files.writeString(folder.resolve("clean.csv"), (start + rest).replace("\n", end), charset);
    Path input = Files.writeString(folder.resolve("in.csv"), faulty.replace("\n", end), charset);
    BadRowsRun split = runWithBadRows(input).assertCounts("read 8 rows: 4 good, 4 bad");
    assertThat(split.run().out()).isEqualTo(transform(spark, clean).out());
    assertThat(split.column("raw_record"))
        .containsExactly("2;short", "6;\"open;2024-01-01", "7;x;2024-02-30", "8;a;b;c");
    assertThat(split.column("reason"))
        .contains(
            "Line 5 has 2 fields where the header has 3",
            "Line 6 opens a quote that is not closed properly",
            "Line 13 has 4 fields where the header has 3");
    assertThat(split.column("input_file")).containsOnly(input.toString());
  }

  @Test
  void aValueThatDoesNotFitKeepsItsRowsText() throws IOException {
    BadRowsRun split =
        runWithBadRows(
                file("in.csv", "id,a\n1,\"[1, 2]\"\nx,\"[3, 4]\"\n3,[oops]\n"),
                "--schema",
                "id int, a array<int>")
            .assertCounts("read 3 rows: 1 good, 2 bad");
    assertThat(split.column("raw_record")).containsExactly("3,[oops]", "x,\"[3, 4]\"");
    assertThat(split.column("id")).containsExactly("3", "null");
  }

  @Test
  void theFirstLineMayBeTheBadOne() throws IOException {
    runWithBadRows(file("in.csv", "1,2\n2,5,6\n3,7,8\n"), OPTION, "header=false")
        .assertCounts("read 3 rows: 2 good, 1 bad");
    runWithBadRows(file("in.json", "[INFO] started\n{\"id\": 1}\n"))
        .assertCounts("read 2 rows: 1 good, 1 bad");
    runWithBadRows(file("in.jsonl", "{\"id\": 1,\n{\"id"), "--schema", "id int")
        .assertCounts("read 2 rows: 0 good, 2 bad");
  }

  @Test
  void aLineMayEndInsideACharacter() throws IOException {
    Map<String, String> texts =
        Map.of("in.csv", "id,s\n1,é\n2,é", "in.json", "{\"s\": \"é\"}\n{\"s\": \"é");
    for (Map.Entry<String, String> text : texts.entrySet()) {
      byte[] bytes = text.getValue().getBytes(StandardCharsets.UTF_8);
      Path input =
          Files.write(folder.resolve(text.getKey()), Arrays.copyOf(bytes, bytes.length - 1));
      BadRowsRun split =
          runWithBadRows(input, "--select", "s").assertCounts("read 2 rows: 1 good, 1 bad");
      assertThat(split.run().table()).containsExactly("s", "é");
      assertThat(split.column("reason").get(0)).contains("Line ", "encoding=");
    }
  }

  @Test
  void whatNoRowIsToBlameForStillStopsTheJob() throws IOException {
    Path bad = folder.resolve("bad");
    transform(spark, file("in.csv", "id,at\n1,01/02/2024\n"), "--bad-rows", bad)
        .assertFailed(1, "ambiguous");
    transform(
            spark, file("in.json", "[\n{\"a\": 1},\n{\"a\": },\n{\"a\": 2}\n]"), "--bad-rows", bad)
        .assertFailed(1, "line 3");
    transform(spark, folder.resolve("in.csv"), "--bad-rows", bad, OPTION, "mode=DROPMALFORMED")
        .assertFailed(2, "only one");
    assertThat(bad).doesNotExist();
  }

  @Test
  void jsonLinesGoOnAfterABrokenOne() throws IOException {
    Path input =
        file(
            "in.jsonl",
            "{\"a\": [1\n{\"a\": [2]}\n\n7\n{\"a\": [3]} {'a': []}\n{\"a\": 1, \"a\": 2}\n{\"a\": \"x\"}");
    BadRowsRun split =
        runWithBadRows(input, "--schema", "a array<int>")
            .assertCounts("read 7 rows: 3 good, 4 bad");
    assertThat(split.run().table()).containsExactly("a", "[2]", "[3]", "[]");
    assertThat(split.column("reason"))
        .contains("Line 1 ends too early", "Line 4 is not a JSON object");
    assertThat(split.column("raw_record"))
        .containsExactly("7", "{\"a\": \"x\"}", "{\"a\": 1, \"a\": 2}", "{\"a\": [1");
    BadRowsRun.of(spark, folder, "describe", input).assertCounts("read 7 rows: 4 good, 3 bad");
  }

  @ParameterizedTest
  @CsvSource({"100000, LF", "301, LF", "1000, CRLF"})
  void jsonLinesInManySplitsAreCountedAndNumberedAsInOne(String splitBytes, String ends)
      throws IOException {
    spark.conf().set("spark.sql.files.maxPartitionBytes", splitBytes);
    List<Integer> broken = List.of(3, 4, 57, 120, 121, 200);
    String text =
        IntStream.rangeClosed(1, 200)
            .mapToObj(
                i ->
                    (broken.contains(i) ? "{\"id\": %d, \"other\": oops}" : "{\"id\": %d}")
                        .formatted(i))
            .collect(Collectors.joining(ends.equals("LF") ? "\n" : "\r\n"));
    Path out = folder.resolve("out");
    BadRowsRun split =
        runWithBadRows(file("in.jsonl", text), "--output", out)
            .assertCounts("read 200 rows: 194 good, 6 bad");
    assertThat(split.column("reason"))
        .map(reason -> Integer.valueOf(reason.split(" ", -1)[1]))
        .containsExactlyInAnyOrderElementsOf(broken);
    Dataset<Row> good = spark.read().parquet(out.toString());
    assertThat(good.columns()).containsExactly("id");
    assertThat(good.distinct().count()).isEqualTo(194);
    assertThat(good.inputFiles().length > 1).isEqualTo(!splitBytes.equals("100000"));
  }

  @Test
  void aJsonObjectThatSpansTwoSplitsIsNoBadRow() throws IOException {
    spark.conf().set("spark.sql.files.maxPartitionBytes", "100");
    String plain = "{\"a\": [1]}\n".repeat(12);
    String tall = "{\"a\": [1,\n" + "2,\n".repeat(100) + "3]}\n";
    runWithBadRows(file("in.jsonl", plain + tall + plain))
        .assertCounts("read 25 rows: 25 good, 0 bad");
  }

  @Test
  void whichJsonRowsAreBadDoesNotDependOnTheColumnsInUse() throws IOException {
    Path input =
        file(
            "in.jsonl",
            """
            {"id": 1, "n": 1, "at": "2024-01-31"}

            {"id": 2, "n": "x", "at": "2024-01-31"}
            {"id": 3, "n": 3, "at": "2024-02-30"}
            """);
    BadRowsRun split =
        runWithBadRows(input, "--schema", "id int, n int, at date", "--select", "id")
            .assertCounts("read 3 rows: 1 good, 2 bad");
    assertThat(split.column("raw_record")).allMatch(text -> text.startsWith("{\"id\""));
    assertThat(String.join("\n", split.column("reason"))).contains("'x'", "2024-02-30");
    assertThat(split.column("id")).containsExactly("2", "3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"csv|a,b\\n1,2\\n|3", "json|{\"a\": 1, \"b\": 2}\\n|{\"a"})
  void partitionsKeepTheirText(String kind, String sound, String broken) throws IOException {
    String text = sound.replace("\\n", "\n");
    file("in/shop=007/sound." + kind, text);
    Path input = folder.resolve("in");
    String schema = "a int, b int, shop string";
    assertThat(transform(spark, input, "--schema", schema).table()).endsWith("1|2|007");
    assertThat(runWithBadRows(input, "--schema", schema).run().table()).endsWith("1|2|007");
    Path faulty = file("in/shop=08/a b." + kind, text + broken);
    BadRowsRun split =
        runWithBadRows(input, "--schema", schema).assertCounts("read 3 rows: 2 good, 1 bad");
    assertThat(split.run().table()).containsExactlyInAnyOrder("a|b|shop", "1|2|007", "1|2|08");
    assertThat(split.column("input_file")).containsExactly(faulty.toString());
  }

  @Test
  void aCorruptTfRecordIsKeptAsBytes() throws IOException {
    Path input = folder.resolve("in");
    spark.range(1, 4, 1, 1).write().format("ragged-tfrecord").save(input.toString());
    Path part;
    try (Stream<Path> files = Files.list(input)) {
      part =
          files
              .filter(file -> file.getFileName().toString().startsWith("part"))
              .findFirst()
              .orElseThrow();
    }
    byte[] bytes = Files.readAllBytes(part);
    bytes[bytes.length / 2] ^= 1;
    Path corrupt = Files.write(folder.resolve("in.tfrecord"), bytes);
    BadRowsRun split = runWithBadRows(corrupt).assertCounts("read 3 rows: 2 good, 1 bad");
    assertThat(split.run().table()).containsExactly("id", "1", "3");
    assertThat(split.column("reason").get(0)).contains("checksum");
    assertThat(split.bad().head().<byte[]>getAs("raw_record")).hasSize(bytes.length / 3 - 16);
  }

  @Test
  void aRecordHasALimit() throws IOException {
    String limit = "maxRecordChars=20000";
    String longest = "x".repeat(19_998);
    String start = "id,a\n1,y\n";
    assertThat(
            transform(spark, file("in.csv", start + "2," + longest + "\r\n3,z"), OPTION, limit)
                .table())
        .hasSize(4);
    transform(spark, file("in.csv", start + "22," + longest), OPTION, limit)
        .assertFailed(1, "in.csv", "line 3", "20000", "maxRecordChars");
    transform(spark, file("in.jsonl", "{}\n{\"a\": \"" + longest + "\"}\n{}"), OPTION, limit)
        .assertFailed(1, "in.jsonl", "line 2", "maxRecordChars");
    // An open quote does not count against it, however much follows.
    runWithBadRows(file("in.csv", start + "2,\"open\n" + "3,z\n".repeat(10_000)), OPTION, limit)
        .assertCounts("read 10,002 rows: 10,001 good, 1 bad");
  }

  private BadRowsRun runWithBadRows(Path input, Object... options) {
    return BadRowsRun.of(spark, folder, "transform", input, options);
  }

  private Path file(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }
}
