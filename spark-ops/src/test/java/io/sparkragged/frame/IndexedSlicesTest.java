package io.sparkragged.frame;

import static io.sparkragged.frame.Frames.assertFails;
import static io.sparkragged.frame.Frames.assertRefused;
import static io.sparkragged.frame.Frames.sorted;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.IndexedSlices;
import io.sparkragged.support.Results;
import io.sparkragged.testkit.LocalSpark;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(LocalSpark.class)
class IndexedSlicesTest {
  private static final long TALL = Long.MAX_VALUE;

  private SparkSession spark;

  @BeforeEach
  void keep(SparkSession spark) {
    this.spark = spark;
  }

  @Test
  void rowsAndListsGiveTheSameSums() {
    IndexedSlices single =
        slices("(2, array(1f, 2f)), (0, array(5f, 6f)), (2, array(3f, 4f)), (1, NULL)", TALL, 2);
    IndexedSlices listed =
        slices(
            "(array(2, 0, 2, 1), array(array(1f, 2f), array(5f, 6f), array(3f, 4f), NULL)),"
                + " (array(), array()), (NULL, NULL), (NULL, array())",
            TALL,
            2);

    assertThat(sorted(single.coalesce()))
        .containsExactly("0, [5.0, 6.0]", "2, [4.0, 6.0]")
        .isEqualTo(sorted(listed.coalesce()));
    assertThat(listed.coalesce().rows().schema().catalogString())
        .isEqualTo("struct<index:bigint,value:array<float>>");
    assertThat(listed.denseShape()).containsExactly(TALL, 2);
  }

  @Test
  void floatsAreRoundedOnce() {
    IndexedSlices cancelling =
        slices("(array(0, 0), array(16777216f, 1f)), (array(0), array(-16777216f))", 1);

    assertThat(sorted(cancelling.coalesce())).containsExactly("0, 1.0");
    assertThat(sorted(slices("(0, 3e38f), (0, 3e38f)", 1).average(2))).containsExactly("0, 3.0E38");
  }

  @Test
  void addsMixedTypesAsDoubles() {
    IndexedSlices sum =
        slices("(0, array(16777217L)), (1, array(1L))", 2, 1).add(slices("(0, array(.5f))", 2, 1));

    assertThat(sorted(sum)).containsExactly("0, [1.67772175E7]", "1, [1.0]");
  }

  @Test
  void scalesAndAveragesOverAllWorkers() {
    IndexedSlices slices = slices("(0, array(1, 49)), (0, array(48, 49)), (3, NULL)", TALL, 2);

    assertThat(Results.of(slices.scale(0.5).rows()))
        .containsExactlyInAnyOrder("0, [0.5, 24.5]", "0, [24.0, 24.5]", "3, NULL");
    assertThat(sorted(slices.average(49))).containsExactly("0, [1.0, 2.0]");
  }

  @Test
  void normAndClipAddRepeatsFirst() {
    IndexedSlices slices = slices("(1, array(1.0)), (1, array(2.0)), (5, array(-4.0))", TALL, 1);

    assertThat(slices.norm()).isEqualTo(5);
    assertThat(sorted(slices.clipByNorm(2.5))).containsExactly("1, [1.5]", "5, [-2.0]");
    assertThat(sorted(slices.clipByNorm(5))).containsExactly("1, [3.0]", "5, [-4.0]");
  }

  @Test
  void normAndClipDoNotRoundSumsOfFloats() {
    assertThat(slices("(0, 16777216f), (0, 1f)", 1).norm()).isEqualTo(16777217);

    IndexedSlices clipped = slices("(0, array(3e38f)), (0, array(3e38f))", 1, 1).clipByNorm(2);
    assertThat(clipped.rows().first().<Float>getList(1)).containsExactly(2f);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0x1p700, 0x1p-700})
  void normAndClipHoldWhereSquaresOverflowOrVanish(double unit) {
    IndexedSlices slices = slices("(0, 3d), (1, 4d)", 2).scale(unit);

    assertThat(slices.norm()).isEqualTo(5 * unit);
    assertThat(sorted(slices.clipByNorm(2.5 * unit).scale(1 / unit)))
        .containsExactly("0, 1.5", "1, 2.0");
  }

  @Test
  void normAndClipOfZerosNothingAndNaN() {
    assertThat(sorted(slices("(0, 1f), (0, -1f)", 1).clipByNorm(0))).containsExactly("0, 0.0");
    assertThat(slices("(0, float(NULL))", 1).norm()).isZero();
    assertThat(sorted(slices("(0, 1f), (1, float('NaN'))", 2).clipByNorm(1)))
        .containsExactly("0, NaN", "1, NaN");
  }

  @Test
  void repeatedSumsAndClipsKeepThePlanSmall() {
    spark.conf().set("spark.sql.codegen.wholeStage", false);
    IndexedSlices slices = slices("(0, 3d), (1, 4d)", 2);
    for (int call = 0; call < 6; call++) {
      slices = slices.add(slices).clipByNorm(5);
      assertThat(slices.rows().queryExecution().analyzed().collectLeaves().size()).isLessThan(10);
    }

    assertThat(sorted(slices)).containsExactly("0, 3.0", "1, 4.0");
  }

  @Test
  void convertsBetweenSparseAndDense() {
    Dataset<Row> cells =
        rows("(array(2, 0, 1), 1), (array(0, 1, 0), 7), (array(2, 0, 1), 2), (array(2, 1, 1), 0)");
    Dataset<Row> parts = cells.selectExpr("collect_list(i) AS i", "collect_list(v) AS v");
    IndexedSlices slices = IndexedSlices.fromSparse(cells, "i", "v", 3, 2, 2);

    assertThat(sorted(slices.toDense()))
        .containsExactly("0, [[0, 0], [7, 0]]", "1, [[0, 0], [0, 0]]", "2, [[0, 3], [0, 0]]");
    assertThat(sorted(IndexedSlices.fromSparse(parts, "i", "v", TALL, 2, 2).toSparse()))
        .containsExactly("[0, 1, 0], 7", "[2, 0, 1], 3");
  }

  @Test
  void namesArePlainText() {
    Dataset<Row> rows = rows("(array(1, 1), array(2, 3))").toDF("value", "a.b `c` %s");

    assertThat(sorted(IndexedSlices.of(rows, "VALUE", "a.b `c` %s", 2).coalesce()))
        .containsExactly("1, 5");
  }

  @Test
  void aLongListIsNotCopiedForEachEntry() {
    Dataset<Row> rows =
        spark
            .range(1)
            .selectExpr("array_repeat(id, 300000) i", "array_repeat(array(1f + id), 300000) v");

    assertThat(sorted(IndexedSlices.of(rows, "i", "v", 1, 1).coalesce()))
        .containsExactly("0, [300000.0]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          (3, array(array(1, 2)))                      | index 3 is outside [0, 3)
          (-1, array(array(1, 2)))                     | index -1 is outside [0, 3)
          (int(NULL), array(array(1, 2)))              | an index is NULL
          (0, array(array(1, 2))), (1, array())        | index 1 has size 0 on axis 1 of the dense shape [3, 1, 2]
          (2, array(array(1, 2, 3)))                   | index 2 has size 3 on axis 2 of the dense shape [3, 1, 2]
          (2, array(array(1, NULL)))                   | holds a NULL
          (array(0, 1), array(array(array(1, 2))))     | 'i' has 2 entries but 'v' has 1
          (array(0), array(array(array(1, 2)))), (NULL, array(array(array(1, 2)))) | 'i' has 0 entries but 'v' has 1
          """)
  void badDataFailsEvenWhereOnlyTheNormIsAskedFor(String values, String message) {
    assertFails(() -> slices(values, 3, 1, 2).norm(), message);
  }

  @Test
  void joinsNeitherDropBadIndicesNorCheckExcludedRows() {
    Dataset<Row> rows = spark.range(-1, 2).selectExpr("id AS i", "1 AS v");
    Dataset<Row> kept =
        rows.join(
            spark.range(2).selectExpr("id + 1 AS k"), rows.col("i").plus(1).equalTo(col("k")));

    assertThat(sorted(IndexedSlices.of(kept, "i", "v", 2).toDense()))
        .containsExactly("0, 1", "1, 1");
    assertFails(() -> sorted(slices("(0, 1), (NULL, 1)", 2).toDense()), "an index is NULL");
    assertFails(() -> sorted(slices("(0, 1), (2, 1)", 2).toDense()), "index 2 is outside");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"array(0, 9)", "array(9, 0)", "array(0)", "array()", "array(0, NULL)", "NULL"})
  void badCoordinatesFail(String coordinates) {
    Dataset<Row> cells = rows("(array(0, 0), 1), (" + coordinates + ", 1)");

    assertFails(
        () -> sorted(IndexedSlices.fromSparse(cells, "i", "v", 2, 2)), "slices_from_sparse");
  }

  @Test
  void wrongArgumentsAreRefusedAtOnce() {
    assertRefused(() -> slices("('0', 1)", 1), "'i'", "integers", "string");
    assertRefused(() -> slices("(0, 'x')", 1), "'v'", "numbers", "string");
    assertRefused(() -> slices("(0, 1)", 1, 2), "arrays of numbers", "int");
    assertRefused(() -> slices("(0, 1)", -1), "[-1]");
    assertRefused(() -> IndexedSlices.of(rows("(0, 1)"), "x", "v", 1), "'x'", "i, v");
    assertRefused(() -> slices("(0, 1)", 1).add(slices("(0, 1)", 2)), "[1]", "[2]");
    assertRefused(() -> slices("(0, 1)", 1).average(0), "workers", "0");
    assertRefused(() -> slices("(0, 1)", 1).clipByNorm(Double.NaN), "maxNorm", "NaN");
  }

  private IndexedSlices slices(String values, long... denseShape) {
    return IndexedSlices.of(rows(values), "i", "v", denseShape);
  }

  private Dataset<Row> rows(String values) {
    return spark.sql("VALUES " + values + " AS t(i, v)").repartition(2);
  }
}
