package io.sparkragged.internal.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.RelationProvider;
import org.apache.spark.sql.sources.TableScan;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The order of events that have the same key and time. */
@ExtendWith(LocalSpark.class)
class TiesTest {
  private static final String SPLIT_BYTES = "spark.sql.files.maxPartitionBytes";
  private static final int ROWS = 3000;

  @TempDir Path folder;
  private SparkSession spark;
  private Path input;

  /** A source without files, like a database. */
  public static final class Database implements RelationProvider {
    @Override
    public BaseRelation createRelation(
        SQLContext context, scala.collection.immutable.Map<String, String> options) {
      return new Rows(context);
    }
  }

  private static final class Rows extends BaseRelation implements TableScan {
    private final SQLContext context;

    Rows(SQLContext context) {
      this.context = context;
    }

    @Override
    public SQLContext sqlContext() {
      return context;
    }

    @Override
    public StructType schema() {
      return StructType.fromDDL("user int, time int, item int");
    }

    @Override
    public RDD<Row> buildScan() {
      return context.sql("VALUES (1, 1, 9), (1, 1, 3)").rdd();
    }
  }

  @BeforeEach
  void makeInputFolder(SparkSession session) throws IOException {
    spark = session;
    input = Files.createDirectory(folder.resolve("in put"));
  }

  @AfterEach
  void restoreSplitSize() {
    spark.conf().unset(SPLIT_BYTES);
  }

  /** The later file is the larger, which Spark reads first. */
  @ParameterizedTest
  @CsvSource({
    "parquet,true",
    "orc,false",
    "arrow,false",
    "tfrecord,true",
    "json,true",
    "csv,false"
  })
  void keepTheOrderOfFilesAndRowsHoweverTheyAreSplit(String format, boolean sifts)
      throws IOException {
    write("a %41." + format, format, 0, ROWS / 3);
    write("b." + format, format, ROWS / 3, ROWS);
    List<Long> items = LongStream.range(0, ROWS).map(row -> row * 7919 % 10007).boxed().toList();
    spark.conf().set(SPLIT_BYTES, Files.size(input.resolve("b." + format)) / 4);
    if (sifts) {
      assertThat(written("--max-length", ROWS - 5, "--bad-rows", folder.resolve("bad")))
          .isEqualTo(items.subList(5, ROWS));
    } else {
      assertThat(written()).isEqualTo(items);
    }
  }

  @Test
  void keepTheirOrderAcrossUnlikeTextFilesAndBadRows() throws IOException {
    Files.writeString(input.resolve("a.csv"), "user,time,item\n1,5,9\n1,5,2\n");
    Files.writeString(input.resolve("b.csv"), "user;time;item\n1;5;8\n1;5;0;0\n1;4;7\n1;5;1\n");
    Files.writeString(input.resolve("c.csv"), "user,time,item\n\n1,5,6\n1,5,3\n");
    assertThat(run("--bad-rows", folder.resolve("bad"), "--with", "n=size(item)").table())
        .containsExactly("user|item|n", "1|[7, 9, 2, 8, 1, 6, 3]|7");
  }

  @Test
  void keepTheirOrderInJsonArraysAndPartitionsOrGoByValue() throws IOException {
    for (Map.Entry<String, List<Integer>> day :
        Map.of("day=1", List.of(9, 2), "day=2", List.of(8, 1, 5)).entrySet()) {
      Files.writeString(
          Files.createDirectory(input.resolve(day.getKey())).resolve("events.json"),
          day.getValue().stream()
              .map(item -> "{\"user\":1,\"time\":5,\"item\":" + item + "}")
              .collect(joining(",\n", "[", "]")));
    }
    assertThat(run().table()).containsExactly("user|item", "1|[9, 2, 8, 1, 5]");
    assertThat(run("--ties", "value").table()).containsExactly("user|item", "1|[1, 2, 5, 8, 9]");
    run("--ties", "random").assertFailed(2, "one of input, value");
  }

  @Test
  void goByValueInASourceWithoutFiles() {
    Run run = run("--input-format", Database.class.getName());
    assertThat(run.table()).containsExactly("user|item", "1|[3, 9]");
    assertThat(run.remarks()).contains("no stable order", "--ties value");
  }

  private void write(String name, String format, int from, int to) throws IOException {
    Path scratch = folder.resolve("from-" + from);
    spark
        .range(from, to, 1, 1)
        .selectExpr("1 AS user", "5 AS time", "id * 7919 % 10007 AS item")
        .write()
        .format(Format.named(format).source())
        .option("header", true)
        .option("parquet.block.size", 1000)
        .option("orc.stripe.row.count", 500)
        .option("batchRows", 100)
        .save(scratch.toString());
    try (DirectoryStream<Path> parts = Files.newDirectoryStream(scratch, "part-*")) {
      Files.move(parts.iterator().next(), input.resolve(name));
    }
  }

  private List<Long> written(Object... options) {
    Path output = folder.resolve("out");
    run(Stream.concat(Stream.of("--output", output, "--overwrite"), Stream.of(options)).toArray())
        .assertSucceeded();
    return spark.read().schema("item array<bigint>").parquet(output.toString()).first().getList(0);
  }

  private Run run(Object... options) {
    Stream<Object> call =
        Stream.of(
            "sequences",
            "--input",
            input,
            "--key",
            "user",
            "--order-by",
            "time",
            "--collect",
            "item");
    return Run.of(spark, Stream.concat(call, Stream.of(options)).toArray());
  }
}
