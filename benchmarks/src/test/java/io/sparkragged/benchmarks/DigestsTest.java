package io.sparkragged.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A ratio means something only if a wrong result cannot pass for the right one. */
class DigestsTest {
  private static SparkSession spark;

  @BeforeAll
  static void start() {
    spark = SparkLevel.localSpark(1).getOrCreate();
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  @Test
  void onlyTheOrderOfRowsIsIgnored() {
    String right = digest("(0, array(1, 2)), (1, array(3, NULL))");
    assertThat(digest("(1, array(3, NULL)), (0, array(1, 2))")).isEqualTo(right);
    assertThat(
            Stream.of(
                    "(0, array(2, 1)), (1, array(3, NULL))",
                    "(1, array(1, 2)), (0, array(3, NULL))",
                    "(0, array(1, 2)), (1, array(NULL, 3))",
                    "(0, array(1, 2)), (1, array(3))",
                    "(0, array(1, 2)), (1, array(3, NULL)), (2, array()), (2, array())")
                .map(DigestsTest::digest))
        .doesNotContain(right);
  }

  @Test
  void listsHoldWhatTheirHashesSay() {
    Dataset<Row> lists = Lists.generate(spark, 100, 110);
    String asDefined =
        """
        items = transform(items, (x, i) -> pmod(xxhash64(id, i), 1000000))
        AND counts = transform(items, (x, i) -> pmod(hash(id, i), 4))
        AND length BETWEEN 0 AND size(items)
        """;
    assertThat(lists.where(asDefined).count()).isEqualTo(100);
  }

  private static String digest(String rows) {
    return Digests.withNulls(spark.sql("VALUES " + rows).toDF("id", "result"));
  }
}
