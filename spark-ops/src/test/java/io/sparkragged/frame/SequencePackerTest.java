package io.sparkragged.frame;

import static io.sparkragged.frame.Frames.assertFails;
import static io.sparkragged.frame.Frames.assertRefused;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.SequencePacker;
import io.sparkragged.SequencePacker.Overflow;
import io.sparkragged.SequencePacker.Strategy;
import io.sparkragged.Vocabulary;
import io.sparkragged.support.Plans;
import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.shuffle.FetchFailedException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(LocalSpark.class)
class SequencePackerTest {
  private static final Page PAGE = new Page("packing.md");
  private static final CyclicBarrier BOTH_HAVE_READ = new CyclicBarrier(2);

  @Test
  void examplesPrintTheirTables(SparkSession spark) throws IOException {
    PAGE.assertJavaIsIn(getClass());
    assertThat(String.join("", PAGE.blocks("text"))).isEqualTo(Page.printed(() -> examples(spark)));
  }

  @Test
  void bestFitLeavesLittlePaddingInSmallFilesAndManyPartitions(
      SparkSession spark, @TempDir Path folder) {
    String path = folder.resolve("documents").toString();
    documents(spark, 20_000, 40).write().parquet(path);
    Dataset<Row> files = spark.read().parquet(path);
    for (Dataset<Row> rows : List.of(files, files.repartition(16))) {
      Dataset<Row> packs = SequencePacker.of(rows, "ids", 512).overflow(Overflow.SPLIT).pack();
      List<List<Long>> found = lists(packs);
      long entries = found.stream().mapToLong(List::size).sum();
      assertThat(found).allMatch(pack -> pack.size() <= 512);
      assertThat(1 - entries / (512.0 * found.size())).isBetween(0.0, 0.01);
      // Packs of few long documents are spread evenly.
      assertThat(packs.limit(150).selectExpr("avg(size(lengths))").first().getDouble(0))
          .isBetween(3.0, 5.0);
    }
  }

  @Test
  void aPartitionOfManyBuffersLosesNothingInBoundedMemory(SparkSession spark) {
    // 110 MB in one partition.
    Dataset<Row> rows = documents(spark, 100_000, 1);
    String digest = "count(*), sum(e), bit_xor(xxhash64(e))";
    Row expected = rows.selectExpr("explode(ids) e").selectExpr(digest.split(", ")).first();
    for (Strategy strategy : Strategy.values()) {
      Dataset<Row> found =
          SequencePacker.of(rows, "ids", 513)
              .strategy(strategy)
              .overflow(Overflow.SPLIT)
              .seed(1)
              .pack()
              .selectExpr("explode(ids) e")
              .selectExpr(digest.split(", "));
      assertThat(found.collectAsList()).containsExactly(expected);
      SparkPlan operator = Plans.batchOperators(found).get(0);
      assertThat(operator.longMetric("numBatches").value()).isGreaterThan(5);
      assertThat(operator.longMetric("peakMemory").value()).isLessThan(50L << 20);
      assertThat(expected.getLong(0) / (513.0 * operator.longMetric("numOutputRows").value()))
          .isGreaterThan(0.998);
    }
  }

  @Test
  void aLostMapOutputLosesAndDoublesNothing(SparkSession spark) {
    // Stands for a shuffle, which gives a retried task its rows in another order.
    UDF1<Long, Long> arrival = id -> TaskContext.get().stageAttemptNumber() == 0 ? id : -id;
    Dataset<Row> rows =
        spark
            .range(1000)
            .repartition(2)
            .sortWithinPartitions(udf(arrival, DataTypes.LongType).apply(col("id")))
            .selectExpr("array(id) AS ids");
    JavaPairRDD<Long, long[]> shuffled =
        SequencePacker.of(rows, "ids", 7)
            .pack()
            .javaRDD()
            .map(pack -> pack.<Long>getList(0).stream().mapToLong(id -> id).toArray())
            .keyBy(ids -> ids[0])
            .partitionBy(new HashPartitioner(2));
    int shuffle = ((ShuffleDependency<?, ?, ?>) shuffled.rdd().dependencies().head()).shuffleId();

    List<long[]> packs =
        shuffled
            .values()
            .mapPartitionsWithIndex(
                (partition, items) -> {
                  List<long[]> read = new ArrayList<>();
                  items.forEachRemaining(read::add);
                  if (TaskContext.get().stageAttemptNumber() == 0) {
                    BOTH_HAVE_READ.await(30, TimeUnit.SECONDS);
                    if (partition == 1) {
                      throw loseFirstOutput(shuffle);
                    }
                  }
                  return read.iterator();
                },
                false)
            // Unlike repartition, this gives Spark no reason of its own to repeat the whole stage.
            .keyBy(ids -> 0)
            .partitionBy(new HashPartitioner(1))
            .values()
            .collect();

    assertThat(packs.stream().flatMapToLong(Arrays::stream).sorted().toArray())
        .isEqualTo(LongStream.range(0, 1000).toArray());
  }

  @Test
  void takesAnyTypeAndAnyName(SparkSession spark) {
    String entry =
        "named_struct('m', map('k', array(id, NULL)), 's', string(id), 'd', 1.5BD, 'b', id > 0, 'n', NULL)";
    Dataset<Row> rows =
        spark
            .range(0, 3, 1, 1)
            .selectExpr(
                "array(" + entry + ", NULL) AS `a.b`",
                "array('x', NULL) AS `c``d`",
                entry + " AS `e f`");
    Dataset<Row> packs =
        SequencePacker.of(rows, List.of("A.B", "c`d"), 6).keep(List.of("e f")).pack();
    assertThat(packs.columns()).containsExactly("a.b", "c`d", "lengths", "e f");
    assertThat(packs.collectAsList())
        .isEqualTo(
            rows.selectExpr(
                    "flatten(collect_list(`a.b`))",
                    "flatten(collect_list(`c``d`))",
                    "array(2, 2, 2)",
                    "collect_list(`e f`)")
                .collectAsList());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void separatorsEndEveryRowWithEntriesAndCountTowardsItsLength(boolean ansi, SparkSession spark) {
    spark.conf().set("spark.sql.ansi.enabled", ansi);
    Dataset<Row> rows =
        spark
            .sql(
                "VALUES (array(1L, 2L, 3L), array('a', 'b', 'c')), (array(), NULL), (NULL, NULL),"
                    + " (array(4L), array('d')) AS t(ids, words)")
            .coalesce(1);
    SequencePacker packer =
        SequencePacker.of(rows, List.of("ids", "words"), 3).separators(List.of(0, "."));

    assertFails(
        packer.pack()::collectAsList, "pack_sequences", "3 entries and a separator", "is 3");
    assertThat(text(packer.overflow(Overflow.SPLIT).pack()))
        .containsExactly("[1, 2, 3] [a, b, c] [3]", "[0, 4, 0] [., d, .] [1, 2]");
    assertThat(text(packer.overflow(Overflow.TRUNCATE).pack()))
        .containsExactly("[1, 2, 3] [a, b, c] [3]", "[4, 0] [d, .] [2]");
    assertThat(text(packer.separator(null).strategy(Strategy.CONCAT).pack()))
        .containsExactly("[1, 2, 3] [a, b, c] [3]", "[null, 4, null] [null, d, null] [1, 2]");
  }

  @Test
  void readsOnlyItsColumnsStraightFromTheScan(SparkSession spark, @TempDir Path folder) {
    String path = folder.resolve("rows").toString();
    spark
        .range(0, 6, 1, 1)
        .selectExpr("id", "id % 2 AS odd", "array(id) AS ids", "array(-id) AS unread")
        .write()
        .parquet(path);
    Dataset<Row> rows = spark.read().parquet(path).where("odd = 1");
    for (Dataset<Row> input :
        List.of(rows.withColumn("n", col("id")), rows.selectExpr("ids", "id AS n"))) {
      Dataset<Row> packs = SequencePacker.of(input, "ids", 9).keep(List.of("n")).pack();
      assertThat(text(packs)).containsExactly("[1, 3, 5] [1, 1, 1] [1, 3, 5]");
      assertThat(Plans.names(Plans.of(packs))).doesNotContain("ColumnarToRow");
      assertThat(Plans.of(packs).toString()).doesNotContain("unread");
    }
    // The scan's first column is the filter's.
    assertThat(Vocabulary.fit(rows.where("id > 1"), "ids").values()).containsExactly(3L, 5L);
  }

  @Test
  void packsWorkInLaterQueries(SparkSession spark) {
    Dataset<Row> rows = spark.range(0, 6, 1, 1).selectExpr("array(id) AS ids");
    Dataset<Row> packs = SequencePacker.of(rows, "ids", 2).pack();
    assertThat(packs.as("a").join(packs.as("b"), expr("a.ids[0] < b.ids[0]")).count()).isEqualTo(3);
    assertThat(packs.union(packs).distinct().count()).isEqualTo(3);
    assertThat(text(packs.where("ids[0] = 2"))).containsExactly("[2, 3] [1, 1]");
    assertThat(text(SequencePacker.of(packs.cache(), "ids", Integer.MAX_VALUE).pack()))
        .containsExactly("[0, 1, 2, 3, 4, 5] [2, 2, 2]");
    assertThat(SequencePacker.of(rows.where("ids[0] < 0"), "ids", 2).pack().count()).isZero();
    assertThat(SequencePacker.of(rows.limit(0), "ids", 2).pack().count()).isZero();
    assertThat(SequencePacker.of(rows.repartition(3), "ids", 1).pack().cache().count())
        .isEqualTo(6);
  }

  @Test
  void aPackObeysTheRowLimit(SparkSession spark) {
    spark.conf().set("spark.ragged.maxRowElements", 5);
    Dataset<Row> rows = spark.range(0, 6, 1, 1).selectExpr("array(id) AS ids");
    assertFails(
        SequencePacker.of(rows, "ids", 100).pack()::collectAsList,
        "pack_sequences: the result would hold 6 elements",
        "spark.ragged.maxRowElements is 5");
  }

  @Test
  void wrongCallsAreRefusedAtOnce(SparkSession spark) {
    Dataset<Row> rows = spark.sql("SELECT array(1) AS ids, 1 AS n, array(1) AS Lengths");
    SequencePacker packer = SequencePacker.of(rows, "ids", 4);
    assertRefused(() -> SequencePacker.of(rows, "ids", 0), "pack_sequences", "length is 0");
    assertRefused(() -> SequencePacker.of(rows, "n", 4), "'n' must hold arrays");
    assertRefused(() -> SequencePacker.of(rows, List.of(), 4), "at least one column");
    assertRefused(() -> packer.keep(List.of("x")), "no column 'x'");
    assertRefused(() -> packer.keep(List.of("IDS")).pack(), "'ids' twice");
    assertRefused(() -> packer.keep(List.of("lengths")).pack(), "rename the column 'Lengths'");
    assertRefused(() -> packer.separators(List.of(1, 2)), "separators is 2 but must be 1");
    assertRefused(() -> packer.separator(0.5).pack(), "separator 0.5", "'ids'", "array<int>");
    Dataset<Row> stream = spark.readStream().format("rate").load().selectExpr("array(value) ids");
    assertRefused(() -> SequencePacker.of(stream, "ids", 4), "foreachBatch");
  }

  private static void examples(SparkSession spark) {
    Dataset<Row> documents =
        spark
            .sql(
                "VALUES ('a', array(1, 2, 3)), ('b', array(4, 5, 6, 7)), ('c', array(8)),"
                    + " ('d', array(9, 10)) AS t(document, input_ids)")
            .coalesce(1);
    SequencePacker.of(documents, "input_ids", 5).keep(List.of("document")).pack().show();

    SequencePacker.of(documents, "input_ids", 5)
        .strategy(Strategy.CONCAT)
        .separator(0)
        .pack()
        .selectExpr("pad_sequence(input_ids, 5, -1) AS padded", "lengths")
        .show();
  }

  private static Exception loseFirstOutput(int shuffle) {
    SparkEnv spark = SparkEnv.get();
    ((MapOutputTrackerMaster) spark.mapOutputTracker())
        .unregisterMapOutput(shuffle, 0, spark.blockManager().shuffleServerId());
    return new FetchFailedException(null, shuffle, 0L, 0, 1, "lost on purpose", null);
  }

  /** Log-normal lengths with the median 90, and entries that all differ. */
  private static Dataset<Row> documents(SparkSession spark, int count, int partitions) {
    return spark
        .range(0, count, 1, partitions)
        .selectExpr("id * 100000 AS first", "bigint(90 * exp(0.9 * randn(1))) AS more")
        .selectExpr("sequence(first, first + more) AS ids");
  }

  private static List<List<Long>> lists(Dataset<Row> packs) {
    return packs.collectAsList().stream().map(pack -> pack.<Long>getList(0)).toList();
  }

  private static List<String> text(Dataset<Row> packs) {
    return packs.collectAsList().stream()
        .map(
            pack ->
                IntStream.range(0, pack.size())
                    .mapToObj(i -> pack.getList(i).toString())
                    .collect(Collectors.joining(" ")))
        .toList();
  }
}
