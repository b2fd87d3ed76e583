package io.sparkragged.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.formats.internal.RowFilter;
import io.sparkragged.formats.internal.badrows.Attempts;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code --where}, and the partition folders that it lets a job pass over. */
@ExtendWith(LocalSpark.class)
class WhereTest {
  @TempDir Path folder;
  private SparkSession spark;
  private Path input;
  private Path output;

  @BeforeEach
  void write(SparkSession session) {
    spark = session;
    input = folder.resolve("in");
    output = folder.resolve("out");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv", "arrow"})
  void opensNoFileOfAnotherPartition(String format) throws IOException {
    Path events = file("events.csv", "id,day\n1,1\n2,2\n3,2\n4,3\n");
    Run.transform(
            spark, events, "--partition-by", "DAY", "--output", input, "--output-format", format)
        .assertSucceeded();
    file("in/day=1/broken." + format, "\"\0not a table\n,,,\"x\"y\n");

    assertThat(Run.transform(spark, input, "--where", "id > 2 AND day BETWEEN 2 AND 3").table())
        .containsExactlyInAnyOrder("id|day", "3|2", "4|3");
    assertThat(Run.transform(spark, input, "--where", "id > 2 OR day = 2").status()).isEqualTo(1);
  }

  @Test
  void judgesABadRowByItsPartition() throws IOException {
    file("in/day=1/a.csv", "user,n\nbo,1\n");
    file("in/day=2/a.csv", "user,n\nada,2\ncy,3,4\n");
    Object[] call = {"--bad-rows", output, "--overwrite", "--where"};

    Run either = Run.transform(spark, input, ArrayUtils.add(call, "day = 1 OR user = 'ada'"));
    Run none = Run.transform(spark, input, ArrayUtils.add(call, "day = 9"));

    assertThat(either.lastLine()).contains("2 good, 1 bad");
    assertThat(none.lastLine()).contains("0 good, 0 bad");
  }

  @Test
  void keepsTheZerosOfAnIdThatNamesAFolder() throws IOException {
    file("in/shop=007/part-0.csv", "id\n1\n");
    Object[] call = {"--partition-by", "shop", "--output", input, "--overwrite"};

    Run.transform(spark, input, call).assertFailed(2, "shop=007", "--schema");
    Run.transform(spark, input, ArrayUtils.addAll(call, "--schema", "id int, shop string"))
        .assertSucceeded();

    assertThat(input.resolve("shop=007")).isDirectoryContaining("glob:**.parquet");
  }

  @Test
  void keepsTheTypesOfThePartitionsThatItLeavesOut() throws IOException {
    file("in/shop=007/a.csv", "id\n1\n");
    file("in/shop=x/a.csv", "id\n2\n");

    assertThat(Run.transform(spark, input, "--where", "shop = '007'").table())
        .containsExactly("id|shop", "1|007");
    assertThat(Run.transform(spark, input, "--where", "shop = 'y'").table()).hasSize(1);
  }

  @Test
  void pushesWhatCannotFailDownToTheFilesEvenBesideBadRows() throws Exception {
    spark.range(10).write().parquet(input.toString());
    Attempts.prepare(spark, RowFaults.JUDGE);

    Dataset<Row> rows =
        new RowFilter("id BETWEEN 2 AND 7 AND size(reverse_sequence(array(1, 2, 3), id)) > 0")
            .applyKeepingFaults(spark.read().parquet(input.toString()), new StructType());

    assertThat(rows.queryExecution().executedPlan().toString())
        .contains("GreaterThanOrEqual(id,2)");
    assertThat(FaultColumns.goodRows(rows).count()).isEqualTo(2);
    assertThat(rows.count()).isEqualTo(6);
  }

  @Test
  void setsAsideTheRowsThatItCannotJudge() throws IOException {
    Path rows = file("rows.csv", "id,n\n1,1\n2,9\n3,x\n4,0\n");
    Path bad = folder.resolve("bad");

    Run run =
        Run.transform(
            spark,
            rows,
            "--schema",
            "id int, n int",
            "--bad-rows",
            bad,
            "--where",
            "n IS NOT NULL AND reverse_sequence(array(5, 6), n + 1)[0] = 6");

    assertThat(run.table()).containsExactly("id|n", "1|1");
    assertThat(run.lastLine()).contains("read 3 rows: 1 good, 2 bad");
    assertThat(Run.transform(spark, bad, "--select", "id").table()).containsExactly("id", "2", "3");
  }

  @Test
  void filtersEachInputOfAHistoryOnItsOwn() throws IOException {
    Path log = file("log.csv", "user,time,kind\n1,1,buy\n1,2,view\n1,3,buy\n1,4,view\n");

    Run run =
        Run.of(
            spark,
            "history",
            "--input",
            log,
            "--rows",
            log,
            "--where",
            "kind = 'view'",
            "--rows-where",
            "kind = 'buy'",
            "--key",
            "user",
            "--order-by",
            "time",
            "--at",
            "time",
            "--collect",
            "time",
            "--max-length",
            5,
            "--select",
            "time,history_time");

    assertThat(run.table()).containsExactly("time|history_time", "1|[]", "3|[2]");
  }

  @Test
  void neverDeletesTheRowsThatItLeavesOut() throws IOException {
    Path first = file("in/day=1/part-0.csv", "id\n1\n");
    file("in/day=2/part-0.csv", "id\n2\n");

    Run.transform(spark, input, "--where", "day = 2", "--output", input, "--overwrite")
        .assertFailed(2, "--where leaves rows unread");
    Run.transform(spark, input, "--where", "day = 2", "--output", first.getParent(), "--overwrite")
        .assertFailed(2, "holds the input");
    assertThat(first).exists();
  }

  @Test
  void namesAWrongCondition() throws IOException {
    Path rows = file("rows.csv", "id\n1\n");

    Run.transform(spark, rows, "--where", "idd = 1").assertFailed(2, "--where", "idd");
    Run.transform(spark, rows, "--where", "id =").assertFailed(2, "--where", "Syntax");
    Run.transform(spark, rows, "--where", "id", "--bad-rows", output).assertFailed(2, "--where");
  }

  @Test
  void partitionsLoseNoValueAndNoOtherPartition() throws IOException {
    Path rows = file("rows.jsonl", "{\"id\": 1, \"a.b c\": \"x/y\"}\n{\"id\": 2}\n");
    Object[] call = {"--partition-by", "a.b c", "--output", output, "--overwrite"};
    Run.transform(spark, rows, call).assertSucceeded();

    Run.transform(spark, file("empty.jsonl", "{\"id\": 3, \"a.b c\": \"\"}\n"), call)
        .assertFailed(1, "--partition-by", "empty string");
    Run.transform(
            spark,
            rows,
            ArrayUtils.addAll(call, "--write-option", "partitionOverwriteMode=dynamic"))
        .assertFailed(2, "keep the other partitions");
    assertThat(Run.transform(spark, output).table())
        .containsExactlyInAnyOrder("id|a.b c", "1|x/y", "2|NULL");
  }

  private Path file(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }
}
