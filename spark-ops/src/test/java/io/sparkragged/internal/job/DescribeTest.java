package io.sparkragged.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sparkragged.internal.job.Lengths.Bar;
import io.sparkragged.internal.job.Lengths.Fit;
import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.LongAccumulator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(LocalSpark.class)
class DescribeTest {
  @TempDir private Path folder;
  private SparkSession spark;

  @BeforeEach
  void keep(SparkSession spark) {
    this.spark = spark;
  }

  @Test
  void figuresEqualThoseOfTheSortedLengths() {
    Random random = new Random(3);
    for (int round = 0; round < 300; round++) {
      double scale = 1 + random.nextInt(9);
      int[] sorted =
          random
              .doubles(1 + random.nextInt(200))
              .mapToInt(draw -> (int) Math.expm1(draw * scale))
              .sorted()
              .toArray();
      int nulls = random.nextInt(3);
      int length = 1 + random.nextInt(50);
      Lengths lengths = new Lengths("a", "array<int>");
      lengths.add(null, nulls);
      Arrays.stream(sorted).forEach(each -> lengths.add(each, 1));

      for (int percent : Lengths.PERCENTILES) {
        assertThat(lengths.percentile(percent))
            .isEqualTo(sorted[(sorted.length * percent + 99) / 100 - 1]);
      }
      List<Bar> bars = lengths.histogram();
      assertThat(bars.stream().mapToLong(Bar::rows).sum()).isEqualTo(sorted.length);
      for (Bar bar : bars) {
        assertThat(bar.rows())
            .isEqualTo(Arrays.stream(sorted).filter(n -> n >= bar.from() && n <= bar.to()).count());
      }
      double rows = sorted.length + nulls;
      double cut = Arrays.stream(sorted).map(n -> Math.max(0, n - length)).sum();
      int padding = Arrays.stream(sorted).map(n -> Math.max(0, length - n)).sum() + nulls * length;
      assertThat(lengths.fits(List.of(length)))
          .containsExactly(
              new Fit(
                  length,
                  Arrays.stream(sorted).filter(n -> n > length).count() / rows,
                  cut / Math.max(1, Arrays.stream(sorted).sum()),
                  padding / (rows * length)));
    }
  }

  @Test
  void aLongTailGetsDoublingBarsAndRareRowsStillShow() {
    Lengths lengths = new Lengths("a\n$1", "array<int>");
    lengths.add(2, 1_000_000);
    lengths.add(Integer.MAX_VALUE, 1);

    assertThat(TextReport.of(new Description(lengths.rows(), List.of(lengths)), List.of()))
        .startsWith("a\\x0a$1: array<int>\n")
        .containsPattern(" 2-3 +1,000,000  #{40}\n +4-7 +0\n")
        .containsPattern(" 1073741824-2147483647 +1  #\n")
        .containsPattern(" 2 +<0.1% +>99.9% +0.0%\n");
  }

  @Test
  void printsJsonForListsWithAnyName() throws IOException {
    String table =
        """
        SELECT id, if(id = 0, NULL, array_repeat(id, int(id - 1))) AS `my "a".``b```,
          named_struct('in side', array(array(1), array(2, 3))) AS list,
          cast(NULL AS array<string>) AS count
        FROM range(0, 5, 1, 3)
        """;

    JsonNode report = json(describe(table, "--json", "--lengths", "2"));

    JsonNode columns = report.get("columns");
    assertThat(report.get("rows").asLong()).isEqualTo(5);
    assertThat(columns.findValuesAsText("name"))
        .containsExactly("my \"a\".`b`", "list.in side", "count");
    assertThat(columns.findValuesAsText("null_rows")).containsExactly("1", "0", "5");
    assertThat(columns.findValuesAsText("empty_rows")).containsExactly("1", "0", "0");
    assertThat(columns.findValuesAsText("p50")).containsExactly("1", "2", "null");
    assertThat(columns.findValuesAsText("max")).containsExactly("3", "2", "null");
    assertThat(columns.findValuesAsText("rows_cut")).containsExactly("0.2", "0.0", "0.0");
    assertThat(columns.findValuesAsText("padding")).containsExactly("0.5", "0.0", "1.0");
  }

  @Test
  void saysThatThereIsNoList() throws IOException {
    Run run = describe("SELECT id FROM range(3)", "--json");

    assertThat(json(run).toString()).isEqualTo("{\"rows\":3,\"columns\":[]}");
    assertThat(run.remarks()).contains("No column holds lists", "id:bigint");
    assertThat(run.lastLine()).startsWith("Described 0 list columns of 3 rows");
  }

  @Test
  void takesATableWithoutRows() {
    Run run = describe("SELECT array(1) AS a WHERE false").assertSucceeded();

    assertThat(run.out().lines())
        .containsExactly("a: array<int>", "  rows 0, NULL 0 (0.0%), empty 0 (0.0%), entries 0");
  }

  @Test
  void readsTheDataOnce() {
    LongAccumulator seen = spark.sparkContext().longAccumulator();
    Dataset<Row> counted =
        spark
            .range(10)
            .filter(
                (FilterFunction<Long>)
                    id -> {
                      seen.add(1);
                      return true;
                    })
            .selectExpr("array(id) AS a", "sequence(0, id) AS a");

    assertThat(Description.of(counted).columns())
        .extracting(Lengths::entries)
        .containsExactly(10L, 55L);
    assertThat(seen.sum()).isEqualTo(10);
  }

  @Test
  void refusesALengthBelowOne() {
    Run.of(spark, "describe", "--input", folder, "--lengths", "8,0")
        .assertFailed(2, "--lengths", "not 0");
  }

  private Run describe(String query, String... options) {
    String input = folder.resolve("in").toString();
    spark.sql(query).write().parquet(input);
    return Run.of(
        spark,
        Stream.concat(Stream.of("describe", "--input", input), Stream.of(options)).toArray());
  }

  private static JsonNode json(Run run) throws IOException {
    return new ObjectMapper()
        .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
        .readTree(run.assertSucceeded().out());
  }
}
