package io.sparkragged.versions;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.EmbeddingTable;
import io.sparkragged.IndexedSlices;
import io.sparkragged.Ragged;
import io.sparkragged.Vocabulary;
import io.sparkragged.support.Failures;
import io.sparkragged.support.Plans;
import io.sparkragged.support.Results;
import io.sparkragged.support.Table;
import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * One short pass over what rests on Spark's internals, which {@code test_spark_lines.py} runs on
 * each line. Its name keeps it out of the ordinary test run, which covers all this at length.
 */
@ExtendWith(LocalSpark.class)
class SmokeCheck {
  @TempDir Path folder;
  private SparkSession spark;

  @BeforeEach
  void keepSession(SparkSession spark) {
    this.spark = spark;
  }

  @Test
  void namedArgumentsGuardsAndTwins() {
    Table table = Table.of(spark, "a array<int>, n int", "array(1, 2, 3), 2", "array(), 5");
    table.assertGives(
        """
        pad_sequence(a, 2, 0, keep => 'last'), try_reverse_sequence(a, n),
        if(n <= size(a), reverse_sequence(a, n), NULL), transform(array(a), x -> fill_empty_rows(x, n))""",
        "[2, 3], [2, 1, 3], [2, 1, 3], [[1, 2, 3]]",
        "[0, 0], NULL, NULL, [[5]]");
    table.assertQueryGives("SELECT explode(fill_empty_rows(a, n)) FROM t WHERE id = 1", "5");
    table.assertFails("fill_empty_rows(a, n / 4)", "fill_empty_rows", "0.5");
    Failures.assertFails(
        "a wrong name",
        () -> spark.sql("SELECT pad_sequence(array(1), 2, 0, kept => 'last')"),
        List.of("pad_sequence", "kept"));
    assertThat(Results.of(spark.sql("DESCRIBE FUNCTION EXTENDED lengths_tile")).toString())
        .contains("lengths_tile(data, lengths)", "Examples");
  }

  @Test
  void everyKindOfValueMoves() {
    String value =
        """
        named_struct('s', 'é', 'b', x'ff', 'd', 1.5, 'wide', CAST(id AS decimal(30, 2)),
                     'day', DATE '2024-02-29', 'at', TIMESTAMP_NTZ '2024-02-29 01:02:03',
                     'm', map(id, true), 'span', INTERVAL 3 DAYS)""";
    Table.of(spark.range(3).selectExpr("id", value + " AS v"))
        .assertSameAs("lengths_tile(v, 2)", "array(v, v)");
  }

  @Test
  void registeringInARunningSessionChangesNothing() {
    Ragged.register(spark);
    Dataset<Row> query = spark.range(2).selectExpr("lengths_tile(id, 2)").cache();
    assertThat(Results.of(query)).containsExactly("[0, 0]", "[1, 1]");
  }

  @Test
  void aggregatesSpill() {
    spark.conf().set("spark.ragged.maxAggregateBytes", "40k");
    spark
        .range(0, 20_000, 1, 2)
        .selectExpr("id", "string(hash(id) % 2000) AS k")
        .createOrReplaceTempView("t");
    String select = "SELECT k, %s, %s FROM t GROUP BY k ORDER BY k";
    Dataset<Row> query =
        spark.sql(select.formatted("segment_agg(array(id, 1), 'sum')", "collect_sequence(id, id)"));
    Dataset<Row> builtIn =
        spark.sql(select.formatted("array(sum(id), count(*))", "sort_array(collect_list(id))"));

    assertThat(Results.of(query)).isEqualTo(Results.of(builtIn));
    // Beside a sequence, rows cross the shuffle as they are, and only the final side holds groups.
    assertThat(Plans.batchOperators(query).get(0).metrics().apply("numSpills").value())
        .isPositive();

    Dataset<Row> sums = spark.sql(select.formatted("segment_agg(array(id, 1), 'sum')", "max(id)"));
    assertThat(Results.of(sums))
        .isEqualTo(Results.of(spark.sql(select.formatted("array(sum(id), count(*))", "max(id)"))));
    assertThat(Plans.batchOperators(sums))
        .hasSize(2)
        .allMatch(operator -> operator.metrics().apply("numSpills").value() > 0);
  }

  @Test
  void aggregatesRunInSparksOperators() {
    assertThat(
            Results.of(
                spark.sql(
                    """
                    SELECT segment_agg(DISTINCT id % 2, 'sum'), collect_sequence(total, -id)
                    FROM (SELECT id, segment_agg(id, 'sum') OVER (ORDER BY id) AS total FROM range(4))
                    HAVING count(*) = 4""")))
        .containsExactly("1, [6, 3, 1, 0]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "zstd", "snappy"})
  void parquetIsWrittenAndReadAsSparkDoes(String compression) {
    Dataset<Row> rows = lists().selectExpr("*", "timestamp(id) AS at", "struct(id, a) AS both");
    write(rows, "ragged-parquet", compression);
    assertSameRows(spark.read().parquet(folder.toString()), rows);
    assertSameRows(spark.read().format("ragged-parquet").load(folder.toString()), rows);
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "zstd", "lz4"})
  void arrowFilesComeBack(String compression) {
    write(lists(), "ragged-arrow", compression);
    assertSameRows(spark.read().format("ragged-arrow").load(folder.toString()), lists());
  }

  @Test
  void tfRecordFilesComeBack() {
    write(lists(), "ragged-tfrecord", "gzip");
    assertSameRows(spark.read().format("ragged-tfrecord").load(folder.toString()), lists());
  }

  @Test
  void slicesUpdateATable() {
    Dataset<Row> sent = spark.sql("VALUES (array(1, 1), array(array(3f), array(1f))) AS t(i, g)");
    IndexedSlices gradient = IndexedSlices.of(sent, "i", "g", 2, 1).clipByNorm(2);
    Dataset<Row> vectors = spark.sql("VALUES (0, array(5f)), (1, array(5f)) AS t(id, v)");
    EmbeddingTable table = EmbeddingTable.of(vectors, "id", "v", 2, 1).sgd(gradient, 0.5);
    assertThat(Results.of(table.rows())).containsExactlyInAnyOrder("0, [5.0]", "1, [4.0]");
  }

  @Test
  void aSavedVocabularyEncodesAndDecodes() throws IOException {
    Dataset<Row> rows = spark.sql("VALUES array('tea', 'jam', 'tea') AS t(items)");
    String file = folder.resolve("vocabulary.json").toString();
    Vocabulary.fit(rows, "items").save(spark, file);
    Vocabulary vocabulary = Vocabulary.load(spark, file);
    assertThat(
            Results.of(vocabulary.decode(vocabulary.encode(rows, "items", "ids"), "ids", "items")))
        .containsExactly("['tea', 'jam', 'tea'], [2, 3, 2]");
  }

  private Dataset<Row> lists() {
    return spark
        .range(0, 300, 1, 1)
        .selectExpr(
            "id",
            "int(id % 2) AS part",
            "slice(sequence(id, id + 5), 1, int(id % 5)) AS a",
            "array(float(id), 0.5f) AS f");
  }

  private void write(Dataset<Row> rows, String format, String compression) {
    rows.write()
        .format(format)
        .option("compression", compression)
        .partitionBy("part")
        .mode("append")
        .save(folder.toString());
  }

  /** Reads under a batch operator, which is where the readers hand over vectors. */
  private static void assertSameRows(Dataset<Row> read, Dataset<Row> written) {
    String columns = String.join(", ", written.columns());
    assertThat(Results.of(read.selectExpr("struct(" + columns + ")", "fill_empty_rows(a, -1)")))
        .containsExactlyInAnyOrderElementsOf(
            Results.of(
                written.selectExpr("struct(" + columns + ")", "if(size(a) = 0, array(-1L), a)")));
  }
}
