package io.sparkragged.frame;

import static io.sparkragged.frame.Frames.assertFails;
import static io.sparkragged.frame.Frames.numbers;
import static io.sparkragged.frame.Frames.sorted;
import static io.sparkragged.kernels.Reduction.MEAN;
import static io.sparkragged.testkit.DataFrameAssert.assertThatDataFrame;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.sparkragged.EmbeddingTable;
import io.sparkragged.IndexedSlices;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.support.Results;
import io.sparkragged.testkit.LocalSpark;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Padding, missing ids, masks and nested ids, on a broadcast table and on a joined one. */
@ExtendWith(LocalSpark.class)
class PaddedIdsTest {
  private static final String BROADCAST = "1m";
  private static final String JOINED = "1";

  private SparkSession spark;

  @BeforeEach
  void keep(SparkSession spark) {
    this.spark = spark;
    spark.conf().set("spark.sql.codegen.wholeStage", false);
  }

  @ParameterizedTest
  @ValueSource(strings = {BROADCAST, JOINED})
  void aLookupKeepsTheShapeOfItsIds(String path) {
    spark.conf().set("spark.sql.codegen.wholeStage", true);
    EmbeddingTable table = table(path).withPaddingId(0).skippingMissing();
    Dataset<Row> rows =
        spark.sql(
            """
            VALUES (1, 5Y, array(array(array(1, 0), NULL, array()), NULL, array(array(3, -1, 9, 5)))),
                   (2, 0Y, array(array(array(0)))), (3, NULL, NULL), (4, 3Y, array(NULL, array()))
            AS t(n, `an.id`, nested)""");
    Dataset<Row> one = table.lookup(rows, "an.id", "out").select("n", "out");
    Dataset<Row> nested = table.lookup(rows, "nested", "out").select("n", "out");

    assertThat(sorted(one)).containsExactly("1, [-2.0]", "2, [0.0]", "3, NULL", "4, [0.0]");
    assertThat(sorted(nested))
        .containsExactly(
            "1, [[[[4.0], [0.0]], NULL, []], NULL, [[[0.0], [0.0], [0.0], [-2.0]]]]",
            "2, [[[[0.0]]]]",
            "3, NULL",
            "4, [NULL, []]");
    assertThat(nested.schema().apply("out").dataType().catalogString())
        .isEqualTo("array<array<array<array<float>>>>");
  }

  @ParameterizedTest
  @ValueSource(strings = {BROADCAST, JOINED})
  void aMeanCountsOnlyWhatIsKept(String path) {
    spark.conf().set("spark.sql.codegen.wholeStage", true);
    EmbeddingTable table = table(path);
    Dataset<Row> rows =
        spark.sql(
            """
            VALUES (1, array(0, 1, 1, 0), array(0, 1, 3), array(true, true, false)),
                   (2, array(0, 0), array(3, -1), array(false, false)), (3, NULL, NULL, NULL)
            AS t(n, padded, odd, mask)""");
    List<Dataset<Row>> bags =
        List.of(
            table
                .withPaddingId(0)
                .bag(table.bag(rows, "padded", MEAN, "all"), "padded", MEAN, "out")
                .select("n", "all", "out"),
            table.skippingMissing().bag(rows, "odd", MEAN, "out").select("n", "out"),
            table.bag(rows, "odd", "mask", MEAN, "out").select("n", "out"));

    assertThat(bags.stream().map(bag -> sorted(bag)).toList())
        .containsExactly(
            List.of("1, [2.5], [4.0]", "2, [1.0], [0.0]", "3, [0.0], [0.0]"),
            List.of("1, [2.5]", "2, [0.0]", "3, [0.0]"),
            List.of("1, [2.5]", "2, [0.0]", "3, [0.0]"));
  }

  @ParameterizedTest
  @ValueSource(strings = {BROADCAST, JOINED})
  void skippingHidesNoOtherFault(String path) {
    EmbeddingTable padded = table(path).withPaddingId(-1);
    EmbeddingTable lenient = padded.skippingMissing();
    Dataset<Row> rows =
        spark.sql(
            "VALUES (array(-1, 3), array(-1, NULL), array(NULL, true), array(2)) AS t(a, b, w, c)");

    assertFails(() -> Results.of(padded.bag(rows, "a", MEAN, "out")), "the table has no id 3");
    assertFails(() -> Results.of(lenient.lookup(rows, "b", "out")), "an id is NULL");
    assertFails(() -> Results.of(lenient.bag(rows, "b", MEAN, "out")), "an id is NULL");
    assertFails(() -> Results.of(lenient.bag(rows, "c", MEAN, "out")), "2 rows with id 2");
    assertFails(() -> Results.of(lenient.bag(rows, "c", "w", MEAN, "out")), "'c' has 1 entries");
    assertFails(() -> Results.of(padded.bag(rows, "a", "w", MEAN, "out")), "id -1 is NULL");
  }

  /** A bag is linear in the table, so ⟨bag(table), g⟩ must equal ⟨table, bagGradient(g)⟩. */
  @ParameterizedTest
  @CsvSource({
    "MEAN,,false",
    "SUM,,true",
    "SQRT_N,,true",
    "MEAN,w,true",
    "SQRT_N,w,false",
    "MEAN,mask,false",
    "SQRT_N,mask,true"
  })
  void bothPathsAgreeAndTheGradientIsTheAdjointOfTheBag(
      Reduction combiner, String weights, boolean skipsMissing) {
    spark.conf().set("spark.sql.ansi.enabled", combiner == MEAN);
    Dataset<Row> rows = randomRows();
    List<Dataset<Row>> results = new ArrayList<>();
    for (String path : List.of(BROADCAST, JOINED)) {
      EmbeddingTable table = randomTable(path, skipsMissing);
      Dataset<Row> pooled = table.bag(rows, "ids", weights, combiner, "out");
      results.add(spark.createDataFrame(pooled.collectAsList(), pooled.schema()).orderBy("id"));
      assertAdjoint(
          table,
          results.get(results.size() - 1).select("out", "g"),
          table.bagGradient(rows, "ids", weights, combiner, "g"));
    }

    assertThat(results.get(0).schema()).isEqualTo(results.get(1).schema());
    assertThatDataFrame(results.get(0)).within(1e-12).isEqualTo(results.get(1));
  }

  @ParameterizedTest
  @CsvSource({"1m,false,0", "1,true,0", "1m,true,2", "1,false,2"})
  void theGradientIsTheAdjointOfTheLookup(String path, boolean skipsMissing, int depth) {
    EmbeddingTable table = randomTable(path, skipsMissing);
    Dataset<Row> rows =
        depth == 0
            ? randomRows().selectExpr("get(ids, 0) AS ids", "g")
            : randomRows()
                .selectExpr(
                    "array(ids, slice(ids, 2, 2)) AS ids",
                    "array(transform(ids, i -> array(sin(id + i), 1)),"
                        + " transform(slice(ids, 2, 2), i -> array(2, cos(id - i)))) AS g");

    assertAdjoint(
        table,
        table.lookup(rows, "ids", "out").select("out", "g"),
        table.lookupGradient(rows, "ids", "g"));
  }

  @Test
  void aStepKeepsWhatIsSkipped() {
    EmbeddingTable table = table(BROADCAST).withPaddingId(0).skippingMissing();
    Dataset<Row> rows = spark.sql("VALUES (array(0, 1, 3), array(1f)) AS t(ids, g)");
    EmbeddingTable next = table.sgd(table.bagGradient(rows, "ids", MEAN, "g"), 1);

    assertThat(Results.of(next.lookup(rows, "ids", "out").select("out")))
        .containsExactly("[[0.0], [3.0], [0.0]]");
    assertThat(Results.of(next.rows().where("id = 0"))).containsExactly("0, [1.0]");
  }

  private static void assertAdjoint(
      EmbeddingTable table, Dataset<Row> resultsAndSlopes, IndexedSlices gradient) {
    Dataset<Row> touched =
        gradient.rows().join(table.rows(), col("index").equalTo(col("id")), "left");
    List<Row> backward = touched.select("value", "v", "id").collectAsList();

    assertThat(backward).allMatch(row -> !row.isNullAt(2) && row.getLong(2) != 0);
    assertThat(dot(backward))
        .isNotZero()
        .isCloseTo(dot(resultsAndSlopes.collectAsList()), within(1e-10));
  }

  /** The sum over all rows of the dot product of their first two columns. */
  private static double dot(List<Row> pairs) {
    double total = 0;
    for (Row pair : pairs) {
      if (!pair.isNullAt(0) && !pair.isNullAt(1)) {
        double[] left = numbers(pair.get(0));
        double[] right = numbers(pair.get(1));
        for (int i = 0; i < left.length; i++) {
          total += left[i] * right[i];
        }
      }
    }
    return total;
  }

  private Dataset<Row> randomRows() {
    return spark
        .range(100)
        .selectExpr(
            "id",
            "transform(array_repeat(id, int(id % 5)), (n, i) -> pmod(hash(n, i), 9)) AS ids",
            "transform(ids, (n, i) -> hash(id, i, 1) % 3) AS w",
            "transform(w, n -> n != 0) AS mask",
            "IF(id = 7, NULL, array(cos(id), sin(2 * id))) AS g");
  }

  /** One that skips missing ids lacks the id 3, and has a row for 8, which is past its height. */
  private EmbeddingTable randomTable(String path, boolean skipsMissing) {
    spark.conf().set("spark.ragged.maxBroadcastBytes", path);
    Dataset<Row> vectors = spark.range(9).selectExpr("id", "array(sin(id), cos(3 * id)) AS v");
    return skipsMissing
        ? EmbeddingTable.of(vectors.where("id != 3"), "id", "v", 8, 2)
            .withPaddingId(0)
            .skippingMissing()
        : EmbeddingTable.of(vectors, "id", "v", 9, 2).withPaddingId(0);
  }

  private EmbeddingTable table(String path) {
    spark.conf().set("spark.ragged.maxBroadcastBytes", path);
    Dataset<Row> vectors =
        spark.sql(
            "VALUES (0, array(1f)), (1, array(4f)), (5, array(-2f)), (2, array(0f)), (2, array(0f)) AS t(id, v)");
    return EmbeddingTable.of(vectors, "id", "v", 6, 1);
  }
}
