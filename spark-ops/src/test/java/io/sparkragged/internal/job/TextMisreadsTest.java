package io.sparkragged.internal.job;

import static io.sparkragged.internal.job.Run.transform;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Text that one plausible guess would read wrongly is read rightly, or refused. */
@ExtendWith(LocalSpark.class)
class TextMisreadsTest {
  private static final String OPTION = "--read-option";

  @TempDir Path folder;
  private SparkSession spark;

  @BeforeEach
  void keep(SparkSession spark) {
    this.spark = spark;
  }

  @Test
  void theSchemaTellsAHeaderFromAFirstRow() throws IOException {
    String schema = "name string, n int, m int";
    assertThat(read("ada,NULL,1\nbob,2,3\n", "--schema", schema).table())
        .containsExactly("name|n|m", "ada|NULL|1", "bob|2|3");
    assertThat(read("NAME,2024\n1,2\n", "--schema", "name int, `2024` int").table())
        .containsExactly("name|2024", "1|2");
    Run renamed = read("who,a,b\nada,1,2\n", "--schema", schema);
    assertThat(renamed.table()).containsExactly("name|n|m", "ada|1|2");
    assertThat(renamed.remarks()).contains("by position", "'who' to 'name'");
    read("ada,x,1\nbob,2,3\n", "--schema", schema).assertFailed(1, "header=false");
    read("ada,tea\nbob,jam\n", "--schema", "a string, b string").assertFailed(1, "header=false");
    read("ada,,\nbob,NULL,NULL\neve,1,2\n", "--schema", schema).assertFailed(1, "header=false");
  }

  @Test
  void aGapDoesNotMakeAHeaderOfAFirstRow() throws IOException {
    read("1,,x\n2,5,y\n").assertFailed(1, "no header");
    read("1,5,x\n2,,y\n").assertFailed(1, "no header");
    assertThat(read(",0,1\n0,5,6\n").table()).containsExactly("_c0|0|1", "0|5|6");
    assertThat(read("id,2024\n1,5\n").table()).containsExactly("id|2024", "1|5");
  }

  @Test
  void aWordAboveNumbersMakesAHeader() throws IOException {
    assertThat(read("id,2022,2023\n1,1200,1350\n").table())
        .containsExactly("id|2022|2023", "1|1200|1350");
    read("B0000X1,4.0\n0306406152,5.0\n").assertFailed(1, "no header");
    read("U7,0306406152,4.0\nU7,B0000X1,5.0\n").assertFailed(1, "no header");
  }

  @Test
  void leavesOutWhatASpreadsheetPutsAroundItsRows() throws IOException {
    String header = "user;n;price\n";
    String rows = "ada;1;0,33\nbob;2;1.000,33\n";
    Map<String, String> byRemedy =
        Map.of(
            "skipLines", "Who;;What\n" + header + rows,
            "skipUnits", header + ";-;[EUR]\n" + rows,
            "skipTotals", header + rows + "Grand Total;;1.000,67\n;;\n");
    for (Map.Entry<String, String> file : byRemedy.entrySet()) {
      Run run = read(file.getValue());
      assertThat(run.table()).containsExactly("user|n|price", "ada|1|0.33", "bob|2|1000.33");
      assertThat(run.remarks()).contains(file.getKey());
    }
    assertThat(read(byRemedy.get("skipUnits"), OPTION, "skipUnits=false").table()).hasSize(4);
    assertThat(read(byRemedy.get("skipTotals"), OPTION, "skipTotals=false").table()).hasSize(4);
  }

  @Test
  void keepsRowsThatOnlyResembleTotalsOrUnits() throws IOException {
    assertThat(read("word,n\na,5\nb,7\ntotal,11\n").table()).endsWith("total|11");
    assertThat(read("word,n\na,5\ntotal,5\n").table()).endsWith("total|5");
    assertThat(read("word,n\na,5\nb,7\nc,12\n").table()).endsWith("c|12");
    assertThat(read("word,n\na,5\nb,7\ntotal,12\nz,0\n").table()).contains("total|12");
    assertThat(read("word,n\na,kg\nb,7\n").table()).contains("a|kg");
    assertThat(read("word,n,m\n,NA,NA\nb,7,8\n").table()).contains("NULL|NULL|NULL");
    assertThat(read("n,m\nabc,xyz\n7,8\n").table()).contains("abc|xyz");
    assertThat(read("word,n\n,oops\nb,7\n").table()).contains("NULL|oops");
    assertThat(read("n\nkg\n7\n8\n").table()).contains("kg");
  }

  @Test
  void findsTheTotalsOfAFileThatIsCheckedInParts() throws IOException {
    Path file = file("user,n\n" + "ada,2\n".repeat(500) + "Total,1000\n");
    SparkSession small = spark.newSession();
    small.conf().set("spark.sql.files.maxPartitionBytes", "1000");

    Run run = transform(small, file, "--output", folder.resolve("out"));

    assertThat(run.assertSucceeded().lastLine()).contains("500 rows");
  }

  @Test
  void idsAndListsOfNumbersAreNoHeader() throws IOException {
    read("u1,i5\nu22,i730\n").assertFailed(1, "no header");
    read("A2VNYWOPJ13AFP,tea\nA20DWVV8HML3AW,jam\n").assertFailed(1, "no header");
    read("1 1 2 3 4\n2 5 6\n3 7 8 9\n").assertFailed(1, "no header");
    read("10.0.0.1,12:00\n192.168.1.20,9:30\n").assertFailed(1, "no header");
    assertThat(read("feature1,id2\nA2VNYWO3,u22\n").table())
        .containsExactly("feature1|id2", "A2VNYWO3|u22");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "abc,10\n123,20\n",
        "unknown,1700000000,15\n17,1700000001,6\n",
        "ada,,NA\nbob,1,2\n",
        "ada\t1 2 3\nbob\t4 5\n",
        "ada,$5\nbob,$12.50\n",
        "ada@example.org,tea\nbob@example.com,jam\n",
        "ada,/home\nbob,/cart\n",
        "ada,click\nbob,click\ncy,click\n"
      })
  void aFirstRowThatIsLikeTheOthersIsNotLost(String text) throws IOException {
    read(text).assertFailed(1, "no header");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,0,1,2\n7,3,4,5\n",
        "group,18-24\na,5\n",
        "word,tag\nword,noun\nsay,verb\n",
        "id,1/22/20\n7,3\n"
      })
  void anOddHeaderIsStillOne(String text) throws IOException {
    assertThat(read(text).table()).isEqualTo(text.replace(',', '|').lines().toList());
  }

  @Test
  void theMarkBeforeAnExponentIsADecimalOne() throws IOException {
    assertThat(read("id\n1.785e4\n1.785E+04\n").table())
        .containsExactly("id", "17850.0", "17850.0");
    assertThat(read("id;n\n1,785E+04;1\n").table()).containsExactly("id|n", "17850.0|1");
  }

  @Test
  void pairsOfIdsAreNoFractions() throws IOException {
    String pairs = "user\titems\n1\t12,34\n2\t7\n";
    read(pairs).assertFailed(1, "'12,34'", "decimal=,", "array<bigint>");
    assertThat(read(pairs, OPTION, "decimal=,").table()).contains("1|12.34");
    assertThat(read(pairs, "--select", "user").table()).containsExactly("user", "1", "2");
    assertThat(read(pairs + "3\t1,05\n").table()).contains("1|12.34", "3|1.05");
    assertThat(read(pairs.replace('\t', ';')).table()).contains("1|12.34");
  }

  @Test
  void aDeclaredListNeedsNoQuotesAroundItsItems() throws IOException {
    String text =
        "a,b,c\n\"[x y, 'it\\'s, z', NULL, None, 'NULL']\",\"[[p], [q, r]]\",[2020-01-31]\n";
    Run run =
        read(
            text,
            "--schema",
            "a array<string>, b array<array<string>>, c array<date>",
            "--with",
            "a=to_json(a)");
    assertThat(run.table())
        .containsExactly(
            "a|b|c", "[\"x y\",\"it's, z\",null,\"None\",\"NULL\"]|[[p], [q, r]]|[2020-01-31]");
    assertThat(read("a\n[deleted]\n", "--with", "a=typeof(a)").table()).contains("string");
  }

  @Test
  void doubleColonsWinOverBarsThatFitOnlySomeRows() throws IOException {
    String films = "1::Up (2009)::Animation|Drama|Comedy\n2::Birds, The (1963)::Horror\n";
    assertThat(read(films, "--schema", "id int, title string, genres array<string>").table())
        .endsWith("1|Up (2009)|[Animation, Drama, Comedy]", "2|Birds, The (1963)|[Horror]");
  }

  @Test
  void aJsonStringIsNotNull() throws IOException {
    Path json =
        Files.writeString(folder.resolve("a.json"), "{\"q\":\"null\"}\n{\"q\":\"2024-01-01\"}\n");
    assertThat(transform(spark, json).table()).containsExactly("q", "null", "2024-01-01");
    assertThat(transform(spark, json, OPTION, "nullValue=null").table())
        .containsExactly("q", "NULL", "2024-01-01");
    transform(spark, json, "--schema", "q date").assertFailed(1, "null");
  }

  @Test
  void filesOfOneKindMayEachHaveColumnsOfTheirOwn() throws IOException {
    file("x,y\n1,2\n");
    file("x,z\n3,4\n");
    assertThat(transform(spark, folder, "--select", "x,y,z").table())
        .containsExactlyInAnyOrder("x|y|z", "1|2|NULL", "3|NULL|4");
    Path other = file("a,b\n5,6\n");
    transform(spark, folder).assertFailed(1, "files of one kind");
    Files.writeString(other, "x,Y\n5,6\n");
    transform(spark, folder).assertFailed(1, "files of one kind");
  }

  @Test
  void textIsNotWrittenInHadoopsBlockFormat() throws IOException {
    read("a\n1\n", "--output", folder.resolve("o.csv"), "--write-option", "compression=lz4")
        .assertFailed(2, "gzip");
    read("a\n1\n", "--output", folder.resolve("o.json"), "--write-option", "compression=Snappy")
        .assertFailed(2, "gzip");
  }

  @Test
  void aShortYearMayComeFirst() throws IOException {
    String dates = "a,b\n24/01/31,24.01.31 09:05\n";
    read(dates, "--select", "a").assertFailed(1, "24/01/31", "dateFormat=yy/M/d");
    read(dates, "--select", "b").assertFailed(1, "24.01.31", "dateFormat=d/M/yy");
    assertThat(read(dates + "99/01/31,\n", OPTION, "dateFormat=yy/M/d").table())
        .endsWith("2024-01-31|2024-01-31 09:05:00", "1999-01-31|NULL");
    assertThat(read("a,b,c\n24/01/31,24/01/31,1/31/24\n99/01/31,31/01/99,\n").table())
        .contains("2024-01-31|2031-01-24|2024-01-31");
  }

  @Test
  void aGivenOrderHoldsForDotsToo() throws IOException {
    String times = "at\n01.02.2024 09:30\n";
    assertThat(read(times).table()).endsWith("2024-02-01 09:30:00");
    assertThat(read(times, OPTION, "dateFormat=MM.dd.yyyy").table())
        .endsWith("2024-01-02 09:30:00");
  }

  @Test
  void eachKindOfFileHasItsOwnDecimalMarkAndOrder() throws IOException {
    Path files = Files.createDirectory(folder.resolve("files"));
    Files.writeString(files.resolve("a.csv"), "x,y,day\n1.234,0.5,1/31/2024\n2,3,1/2/2024\n");
    Files.writeString(files.resolve("b.csv"), "x;y;day\n1.234;0,5;31/1/2024\n2;3;1/2/2024\n");
    Files.writeString(files.resolve("c.csv"), "x;y;day\n5.678;0.5;\n");
    assertThat(transform(spark, files).table())
        .containsExactlyInAnyOrder(
            "x|y|day",
            "1.234|0.5|2024-01-31",
            "2.0|3.0|2024-01-02",
            "1234.0|0.5|2024-01-31",
            "2.0|3.0|2024-02-01",
            "5.678|0.5|NULL");
    Files.writeString(files.resolve("d.csv"), "x|y|day\n1,234|1|\n");
    transform(spark, files).assertFailed(1, "1,234", "decimal=");
  }

  @Test
  void leadingZerosKeepAFractionAsText() throws IOException {
    assertThat(read("a;b;c;d\n007.10;01,5;-007;0.50\n7.1;2;1;-0.5\n").table())
        .endsWith("007.10|01,5|-007|0.5", "7.1|2|1|-0.5");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"a\nb\",c\r\n1,x\r\n2,\"y\"\r\n",
        "\"a\nb\",c\r1,x\r2,\"y\"\r",
        "\"a\rb\",c\n1,x\n2,\"y\"\n",
        "\"a\r\nb\",c\n1,x\r\n\r\n2,\"y\"\r\n"
      })
  void aBreakInTheHeaderIsNotTakenForTheEndOfLines(String text) throws IOException {
    Run run = read(text, OPTION, "ignoreTrailingWhiteSpace=false", "--select", "c");
    assertThat(run.table()).containsExactly("c", "x", "y");
  }

  @Test
  void onlyQuotesKeepTheSpacesAroundText() throws IOException {
    String text = "id,s\n1, ada\n2,ada\t\n3, \" ada\" \n";
    Run run = read(text, "--with", "s=length(s)");
    assertThat(run.table()).containsExactly("id|s", "1|3", "2|3", "3|4");
    assertThat(run.remarks()).contains("ignoreLeadingWhiteSpace=false");
    assertThat(read(text, "--with", "s=length(s)", OPTION, "ignoreLeadingWhiteSpace=false").table())
        .startsWith("id|s", "1|4", "2|3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"$5", "12 %", "5", "31 janv. 2024"})
  void whatLooksLikeValuesIsNotOrderedAsTextUnasked(String value) throws IOException {
    Path input = file("k,t\n1,%s\n1,%1$s\n1,soon\n".formatted(value));
    Stream<Object> options = Stream.of("--key", "k", "--order-by", "t", "--collect", "t");
    Run run =
        Run.of(spark, Stream.concat(Stream.of("sequences", "--input", input), options).toArray());
    run.assertFailed(1, "'t'", "--schema");
    assertThat(run.remarks()).contains("'t' is read as text");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1::30::5\n2::4::3\n", "1 30 5\n2 4 3\n", "  1  30   5\n  2   4   3 \n"})
  void findsTheSeparatorThatTheSchemaNeeds(String text) throws IOException {
    assertThat(read(text, "--schema", "a int, b int, c int").table())
        .containsExactly("a|b|c", "1|30|5", "2|4|3");
  }

  @Test
  void doubleColonsSeparateOnlyWhereEveryRowHasThem() throws IOException {
    String movies = "1::Heat, The::Crime|Drama\n2::Up, Again::Comedy|Family\n";
    assertThat(read(movies, "--schema", "id int, title string, genres array<string>").table())
        .endsWith("1|Heat, The|[Crime, Drama]", "2|Up, Again|[Comedy, Family]");
    assertThat(read("id,host\n1,fe80::1\n2,fe80::2\n").table()).endsWith("2|fe80::2");
    read("1~30\n2~4\n", "--schema", "a int, b int").assertFailed(1, "1 column", "sep=::");
  }

  @Test
  void listsWithoutBracketsAreNotTakenForNumbers() throws IOException {
    String lists = "id,items\n1,\"101,202,303\"\n2,\"404,505\"\n";
    read(lists).assertFailed(1, "'items'", "101,202,303", "decimal=.", "array<bigint>");
    read(lists, OPTION, "mode=PERMISSIVE").assertFailed(1, "array<bigint>");
    assertThat(read(lists, OPTION, "decimal=.").table()).endsWith("2|404505");
    Run amounts = read("id,n\n1,\"1,234,567\"\n");
    assertThat(amounts.table()).endsWith("1|1234567");
    assertThat(amounts.remarks()).contains("thousands", "array<bigint>");
    String schema = "id int, items array<int>";
    assertThat(read("1,\"101,202,303\"\n2,4 5\n3,6\n4,7|8.0\n5,\n", "--schema", schema).table())
        .endsWith("1|[101, 202, 303]", "2|[4, 5]", "3|[6]", "4|[7, 8]", "5|NULL");
    read("id,items\n1,\"1,5 234\"\n", "--schema", schema).assertFailed(1, "1,5 234");
    read("tags\nNew York\n", "--schema", "tags array<string>").assertFailed(1, "split()");
  }

  @Test
  void namesAMisspeltOption() throws IOException {
    read("a\n1\n", OPTION, "delimeter=;").assertFailed(2, "delimeter", "'delimiter'");
    read("a\n1\n", OPTION, "skipLine=1").assertFailed(2, "'skipLines'");
    read("{\"a\":1}", "--input-format", "json", OPTION, "encodng=x").assertFailed(2, "'encoding'");
  }

  private Run read(String text, Object... options) throws IOException {
    return transform(spark, file(text), options);
  }

  private Path file(String text) throws IOException {
    return Files.writeString(Files.createTempFile(folder, "in", ".csv"), text);
  }
}
