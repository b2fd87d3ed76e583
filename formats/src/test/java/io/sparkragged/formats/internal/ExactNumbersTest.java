package io.sparkragged.formats.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.testkit.LocalSpark;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(LocalSpark.class)
class ExactNumbersTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"ragged-parquet", "ragged-arrow"})
  void readsNumbersAsAnyTypeThatHoldsThemExactly(String format, SparkSession spark) {
    String row =
        "SELECT %1$s id, array(named_struct('x', %1$s), NULL) events, map('k', %1$s) tags, %2$s price";
    spark.sql(row.formatted("300L", "2L")).write().format(format).save(folder + "/a");
    spark.sql(row.formatted("7D", "0.25")).write().format(format).save(folder + "/b");
    Function<String, List<String>> read =
        schema -> {
          DataFrameReader reader = spark.read().format(format).option("mergeSchema", true);
          return (schema.isEmpty() ? reader : reader.schema(schema))
              .load(folder + "/*")
              .where("id > 0")
              .selectExpr("cast(struct(*) AS string)")
              .as(Encoders.STRING())
              .collectAsList();
        };

    if (format.equals("ragged-arrow") || !spark.version().startsWith("3.")) {
      assertThat(read.apply(""))
          .containsExactlyInAnyOrder(
              "{300.0, [{300.0}, null], {k -> 300.0}, 2.00}",
              "{7.0, [{7.0}, null], {k -> 7.0}, 0.25}");
    }
    assertThat(read.apply("id bigint, events array<struct<X:int>>, tags map<string,smallint>"))
        .containsExactlyInAnyOrder(
            "{300, [{300}, null], {k -> 300}}", "{7, [{7}, null], {k -> 7}}");
    assertThatThrownBy(() -> read.apply("id tinyint"))
        .hasStackTraceContaining("300, which")
        .hasStackTraceContaining("column 'id'");
    assertThatThrownBy(() -> read.apply("id bigint, price bigint"))
        .hasStackTraceContaining("0.25, which does not fit in bigint");

    spark.sql("SELECT 9007199254740993L id, 1E17 tags").write().format(format).save(folder + "/c");
    assertThatThrownBy(() -> read.apply("id double"))
        .hasStackTraceContaining("9007199254740993, which does not fit in double");
    assertThatThrownBy(
            () -> spark.read().format(format).schema("tags bigint").load(folder + "/c").first())
        .hasStackTraceContaining("1.0E17, which does not fit in bigint");
  }
}
