package io.sparkragged.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.support.ExecutionPath;
import io.sparkragged.support.Plans;
import io.sparkragged.support.Table;
import io.sparkragged.testkit.LocalSpark;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls that {@code explode} and its like take apart, against Spark's own operator. */
@ExtendWith(LocalSpark.class)
class GeneratorsTest {
  @ParameterizedTest
  @ValueSource(strings = {"explode", "posexplode", "inline", "inline_outer"})
  void rowsAreThoseOfSparksOperator(String generator, SparkSession spark) {
    Table table =
        Table.of(
            spark,
            "a array<struct<s string, d decimal(30, 1), l array<int>>>, b array<int>",
            "array(), NULL",
            "NULL, array(1)",
            "array(('x', 1.5, array(1)), NULL, (NULL, NULL, NULL)), array(2, NULL)",
            "array(), array()",
            "array(('y', -2.5, array())), NULL",
            "NULL, NULL");
    String query = "SELECT id, b, " + generator + "(%s) FROM t ORDER BY id";
    for (int batchRows : new int[] {1, 1024}) {
      spark.conf().set("spark.ragged.batchRows", batchRows);
      table.assertQuerySameAs(query.formatted("slice_sequence(a, 0)"), query.formatted("a"));
    }
    table.use(ExecutionPath.PARQUET_SCAN);
    assertThat(Plans.names(Plans.of(spark.sql(query.formatted("slice_sequence(a, 0)")))))
        .contains(generator.endsWith("outer") ? "Generate" : "RaggedGenerate");
  }
}
