package io.sparkragged.frame;

import static io.sparkragged.frame.Frames.assertFails;
import static io.sparkragged.frame.Frames.assertRefused;
import static io.sparkragged.frame.Frames.sorted;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.EmbeddingTable;
import io.sparkragged.EventLog;
import io.sparkragged.IndexedSlices;
import io.sparkragged.Vocabulary;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.support.Results;
import io.sparkragged.testkit.LocalSpark;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DataFrame operations take ids that are stored as floats, doubles or decimals. */
@ExtendWith(LocalSpark.class)
class WholeIdsTest {
  @ParameterizedTest
  @ValueSource(strings = {"double", "decimal(20,0)"})
  void oneVocabularyServesEveryType(String type, SparkSession spark) {
    Dataset<Row> integers = spark.sql("VALUES (array(17850, NULL, 9, 17850), 3) AS t(ids, n)");
    Dataset<Row> others =
        integers.selectExpr(
            "CAST(ids AS array<%s>) AS ids".formatted(type), "CAST(n AS %s) AS n".formatted(type));
    Vocabulary vocabulary = Vocabulary.fit(others, "ids");

    assertThat(vocabulary).isEqualTo(Vocabulary.fit(integers, "ids"));
    assertThat(Vocabulary.fit(others.selectExpr("struct(ids) AS s"), "s.ids"))
        .isEqualTo(vocabulary);
    assertThat(Vocabulary.fromValues(List.of(17850.0, new BigDecimal("9.00"))))
        .isEqualTo(vocabulary);
    assertThat(vocabulary.idOf(9f)).isEqualTo(3);
    vocabulary.register(spark, "encoded");
    assertThat(Results.of(others.selectExpr("encoded(ids)"))).containsExactly("[2, NULL, 3, 2]");
    assertThat(Results.of(vocabulary.decode(vocabulary.encode(others, "ids", "ids"), "n", "n")))
        .containsExactly("[2, NULL, 3, 2], 9");
    assertThat(Results.of(vocabulary.sampleNegatives(others, "n", 1, "n", "out").select("out.ids")))
        .containsExactly("[2]");
  }

  @Test
  void aVocabularyNamesWhatIsNoInteger(SparkSession spark) {
    Dataset<Row> rows =
        spark.range(1).selectExpr("id + 0.5d AS half", "id + 9223372036854775808 AS large");
    assertFails(() -> Vocabulary.fit(rows, "half"), "Vocabulary: 'half' holds 0.5");
    assertFails(() -> Vocabulary.fit(rows, "large"), "9223372036854775808", "to strings");
    assertRefused(() -> Vocabulary.fromValues(List.of(1, 0.5)), "0.5", "not an integer");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "1m"})
  void aTableIsReadAndTrained(String broadcastBytes, SparkSession spark) {
    spark.conf().set("spark.ragged.maxBroadcastBytes", broadcastBytes);
    EmbeddingTable table =
        EmbeddingTable.of(
            spark.sql("VALUES (0D, array(1f)), (1D, array(2f)) AS t(id, v)"), "id", "v", 2, 1);
    Dataset<Row> rows = spark.sql("VALUES (array(1f, 0f, 1f), array(1f)) AS t(`my.ids`, g)");

    assertThat(
            Results.of(
                table
                    .bag(table.lookup(rows, "my.ids", "all"), "my.ids", Reduction.SUM, "sum")
                    .drop("g")))
        .containsExactly("[1.0, 0.0, 1.0], [[2.0], [1.0], [2.0]], [5.0]");
    IndexedSlices gradient =
        table.skippingMissing().bagGradient(rows, "my.ids", Reduction.SUM, "g");
    assertThat(sorted(table.sgd(gradient, 0.5).rows())).containsExactly("0.0, [0.5]", "1.0, [1.0]");
    Dataset<Row> half = spark.range(1).selectExpr("id + 0.5 AS n");
    assertFails(
        () -> table.lookup(half, "n", "out").collectAsList(), "EmbeddingTable: 'n' holds 0.5");
  }

  @Test
  void slicesTakeTheirIndices(SparkSession spark) {
    Dataset<Row> rows = spark.sql("VALUES (array(1D, 1D), array(2, 3), 4) AS t(i, v, one)");
    assertThat(sorted(IndexedSlices.of(rows, "i", "v", 2).coalesce())).containsExactly("1, 5");
    assertThat(sorted(IndexedSlices.fromSparse(rows, "i", "one", 2, 2)))
        .containsExactly("1, [0, 4]");
  }

  @Test
  void keysNeverMatchByRounding(SparkSession spark) {
    EventLog log =
        EventLog.of(
            spark.sql(
                "VALUES (7L, 1, 'a'), (16777216L, 1, 'b'), (9007199254740993L, 1, 'c') AS t(user, time, item)"),
            "user",
            "time");
    Function<String, List<String>> history =
        users ->
            sorted(
                log.history(
                        spark.sql("SELECT explode(array(%s)) AS user, 2 AS at".formatted(users)),
                        "at",
                        List.of("item"),
                        1)
                    .drop("at"));

    assertThat(history.apply("7D, 7.5D, double('NaN')"))
        .containsExactly("7.0, ['a']", "7.5, []", "NaN, []");
    assertFails(
        () -> history.apply("double(9007199254740993)"), "9.007199254740992E15", "lost digits");
    assertFails(() -> history.apply("float(16777217)"), "1.6777216E7", "lost digits");
  }
}
