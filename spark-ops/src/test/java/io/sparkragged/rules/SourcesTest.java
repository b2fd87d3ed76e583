package io.sparkragged.rules;

import static io.sparkragged.testkit.DataFrameAssert.assertThatDataFrame;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.support.Plans;
import io.sparkragged.support.Results;
import io.sparkragged.testkit.LocalSpark;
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
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each source lays out its column vectors in its own way. */
@ExtendWith(LocalSpark.class)
class SourcesTest {
  private static final String[] CALLS = {
    "*",
    "reverse_sequence(numbers, n)",
    "fill_empty_rows(words, word)",
    "fill_empty_rows(nested, n)",
    "lengths_tile(word, part)"
  };

  private static final String[] BUILT_IN = {
    "*",
    "if(n IS NULL, NULL, transform(numbers, (x, i) -> numbers[if(i < n, n - 1 - i, i)]))",
    "if(words IS NULL OR size(words) = 0, array(word), words)",
    "transform(nested, list -> if(list IS NULL OR size(list) = 0, array(n), list))",
    "if(word IS NULL, NULL, array_repeat(word, part))"
  };

  @TempDir Path folder;
  private Dataset<Row> rows;

  /** Few distinct values, so that writers use a dictionary, and NULLs at every level. */
  @BeforeEach
  void makeRows(SparkSession spark) {
    rows =
        spark
            .range(0, 700, 1, 1)
            .selectExpr(
                "id",
                "if(id % 11 = 0, NULL, slice(array(1L, id % 3, NULL, 4L, 5L), 1, id % 6)) AS numbers",
                "if(id % 13 = 0, NULL, slice(array('a', NULL, 'ccc'), 1, id % 4)) AS words",
                "if(id % 17 = 0, NULL, slice(array(array(), array(1, NULL), NULL), 1, id % 4)) AS nested",
                "if(id % 7 = 0, NULL, int(id % 6 div 2)) AS n",
                "if(id % 5 = 0, NULL, concat('w', id % 3)) AS word",
                "named_struct('m', map(id % 2, 'x'), 'd', 1234567890123456789012.5) AS passenger",
                "int(id % 3) AS part");
    spark.conf().set("spark.sql.parquet.columnarReaderBatchSize", 100);
    spark.conf().set("spark.sql.orc.columnarReaderBatchSize", 100);
    spark.conf().set("spark.ragged.batchRows", 64);
  }

  @ParameterizedTest
  @CsvSource({"true, false", "false, false", "true, true"})
  void parquet(boolean dictionary, boolean offHeap, SparkSession spark) {
    spark.conf().set("spark.sql.columnVector.offheap.enabled", offHeap);
    rows.write().option("parquet.enable.dictionary", dictionary).parquet(path());
    assertRight(spark.read().parquet(path()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void partitionColumns(String format, SparkSession spark) {
    rows.write().partitionBy("part", "word").format(format).save(path());
    assertRight(spark.read().format(format).load(path()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void columnsThatTheFilesLack(String format, SparkSession spark) {
    rows.drop("words", "n", "passenger").write().format(format).save(path());
    assertRight(spark.read().schema(rows.schema()).format(format).load(path()));
  }

  @Test
  void orc(SparkSession spark) {
    rows.write().orc(path());
    assertRight(spark.read().orc(path()));
  }

  @Test
  void parquetThroughTheSecondSourceApi(SparkSession spark) {
    rows.write().parquet(path());
    spark.conf().set("spark.sql.sources.useV1SourceList", "");
    assertRight(spark.read().parquet(path()));
  }

  @Test
  void cachedTable() {
    assertRight(rows.cache());
  }

  /** Only a cache of primitive columns gives column vectors. */
  @Test
  void cachedPrimitives() {
    Dataset<Row> cached = rows.select("id", "part").cache();
    assertThatDataFrame(cached.selectExpr("id", "lengths_tile(id, part) AS copies"))
        .isEqualTo(cached.selectExpr("id", "array_repeat(id, part) AS copies"));
  }

  @Test
  void noRows(SparkSession spark) {
    rows.limit(0).write().parquet(path());
    assertThat(Results.of(spark.read().parquet(path()).selectExpr(CALLS))).isEmpty();
  }

  private String path() {
    return folder.resolve("table").toString();
  }

  private static void assertRight(Dataset<Row> source) {
    List<Row> expected = source.selectExpr(BUILT_IN).collectAsList();
    assertThat(expected).hasSize(700);
    for (boolean vectorized : new boolean[] {true, false}) {
      source.sparkSession().conf().set("spark.ragged.vectorized", vectorized);
      Dataset<Row> query = source.selectExpr(CALLS);
      assertThatDataFrame(query).hasRows(expected);
      assertThat(Plans.batchOperators(query)).hasSize(vectorized ? 1 : 0);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT lengths_tile(n, 2) r, count(*) FROM cached GROUP BY r",
        "SELECT DISTINCT lengths_tile(n, 2) r FROM cached WHERE id > 1 ORDER BY r",
        "SELECT DISTINCT lengths_tile(slice(lengths_tile(n, 2), 1, 1), 2) FROM cached",
        "SELECT n, sum(size(lengths_tile(n, 2))) FROM cached GROUP BY n",
        "SELECT DISTINCT explode(lengths_tile(n, 2)) FROM cached"
      })
  void someColumnsOfACachedTableBeforeAShuffle(String query, SparkSession spark) {
    Dataset<Row> cached =
        spark.range(20).selectExpr("id", "int(id % 3) AS n", "id AS unread").cache();
    try {
      cached.createOrReplaceTempView("cached");
      assertThat(spark.sql(query).collectAsList()).hasSize(3);
    } finally {
      cached.unpersist();
    }
  }
}
