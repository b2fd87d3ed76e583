package io.sparkragged.versions;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.support.Plans;
import io.sparkragged.support.Results;
import io.sparkragged.testkit.LocalSpark;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Results over Comet's operators against those without them. {@code test_spark_lines.py} runs it.
 */
@ExtendWith(LocalSpark.class)
class CometCheck {
  private static final String CALLS =
      """
      id, fill_empty_rows(a, -1), reverse_sequence(words, size(words)), lengths_tile(pair, 2),
      lengths_tile(k, 1), ragged_reduce(nested, 'sum'), if(size(a) > 1, reverse_sequence(a, 2), NULL)""";

  @TempDir static Path folder;

  @BeforeAll
  static void writeTable(SparkSession spark) {
    spark
        .range(0, 5000, 1, 2)
        .selectExpr(
            "id",
            "nullif(string(id % 7), '3') AS k",
            "if(id % 11 = 0, NULL, slice(array(id, NULL, 2, -id), 1, int(id % 5))) AS a",
            "array_repeat(concat('é', id % 3), int(id % 4)) AS words",
            "if(id % 5 = 0, NULL, named_struct('d', id * 0.25, 'at', timestamp(id))) AS pair",
            "array_repeat(array(float(id), 0.5f), 1 + int(id % 3)) AS nested")
        .write()
        .mode("append")
        .parquet(folder.toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          auto   | Scan     | SELECT CALLS FROM t
          auto   | Filter   | SELECT CALLS FROM t WHERE id % 3 = 1
          auto   | Sort     | SELECT CALLS FROM (SELECT * FROM t SORT BY k, id)
          auto   | Scan     | SELECT CALLS FROM (SELECT * FROM t ORDER BY id LIMIT 900 OFFSET 333) WHERE id % 9 > 0
          native | Exchange | SELECT CALLS FROM (SELECT * FROM t DISTRIBUTE BY k)
          jvm    | Exchange | SELECT CALLS FROM (SELECT * FROM t DISTRIBUTE BY k)
          auto   | Exchange | SELECT * FROM (SELECT CALLS FROM t) DISTRIBUTE BY id
          auto   | Join     | SELECT CALLS FROM t JOIN (SELECT id * 2 AS id FROM t) USING (id)
          auto   | Scan     | SELECT id, explode(fill_empty_rows(a, -1)) FROM t WHERE size(fill_empty_rows(a, 0)) = 1
          auto   | Exchange | SELECT k, segment_agg(nested[0], 'sum'), collect_sequence(words, id, 3) FROM t GROUP BY k
          auto   | Scan     | SELECT k, segment_agg(nested[0], 'max'), count(*), sum(size(fill_empty_rows(a, 0))) FROM t GROUP BY k
          """)
  void resultsStayTheSame(String shuffle, String operator, String text, SparkSession spark) {
    String sql = text.replace("CALLS", CALLS);
    spark.read().parquet(folder.toString()).createOrReplaceTempView("t");
    spark.conf().set("spark.comet.enabled", false);
    List<String> expected = sortedRows(spark.sql(sql));
    assertThat(expected).isNotEmpty();

    spark.conf().set("spark.comet.enabled", true);
    spark.conf().set("spark.comet.exec.shuffle.mode", shuffle);
    spark.conf().set("spark.comet.batchSize", 700);
    assertThat(sortedRows(spark.sql(sql))).isEqualTo(expected);

    // Comet leaves a scan alone once it has our list reader.
    spark.conf().set("spark.ragged.parquet.listReader", false);
    for (boolean vectorized : new boolean[] {true, false}) {
      spark.conf().set("spark.ragged.vectorized", vectorized);
      Dataset<Row> query = spark.sql(sql);
      assertThat(sortedRows(query)).as("%s", Plans.of(query)).isEqualTo(expected);
      // Comet leaves the shuffle between Spark's own object aggregates alone.
      String wanted = vectorized ? operator : "";
      assertThat(Plans.names(Plans.of(query)))
          .as("%s", Plans.of(query))
          .anyMatch(name -> name.startsWith("Comet") && name.contains(wanted));
      assertThat(Plans.batchOperators(query).isEmpty()).isEqualTo(!vectorized);
    }
  }

  private static List<String> sortedRows(Dataset<Row> query) {
    return Results.of(query).stream().sorted().toList();
  }
}
