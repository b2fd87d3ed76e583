package io.sparkragged.rules;

import static io.sparkragged.functions.collect_sequence;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.struct;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.Ragged;
import io.sparkragged.support.Plans;
import io.sparkragged.support.Results;
import io.sparkragged.support.Sessions;
import io.sparkragged.testkit.LocalSpark;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Calls of {@code collect_sequence} whose order keys tie. Prices fall where items rise. */
@ExtendWith(LocalSpark.class)
class AlignedSequencesTest {
  private static final String EVENTS =
      "VALUES (1, 1, 'c', 10, 7), (1, 1, 'a', 30, 9), (1, 0, 'z', 99, 0), (1, 1, 'b', 20, 2), (1, 1, 'b', 15, 3) AS t(k, at, item, price, n)";
  private static final String ITEMS = "['z', 'a', 'b', 'b', 'c']";
  private static final String PRICES = "[99, 30, 15, 20, 10]";

  @Test
  void listsLineUpWhicheverAreKept(SparkSession extended) {
    SparkSession registered = Sessions.withoutExtensions();
    Ragged.register(registered);
    for (SparkSession spark : List.of(extended, registered)) {
      spark.conf().set("spark.sql.shuffle.partitions", 2);
      for (String other : List.of("1", "count(*)", "first(1)")) {
        Dataset<Row> lists =
            spark.sql(
                """
                SELECT collect_sequence(item, at) AS items, collect_sequence(price, at) AS prices,
                  collect_sequence(n, at, 3) AS last, %s
                FROM %s GROUP BY k"""
                    .formatted(other, EVENTS));
        assertThat(Results.of(lists))
            .singleElement()
            .asString()
            .startsWith(ITEMS + ", " + PRICES + ", [3, 2, 7]");
        assertThat(Results.of(lists.select("prices"))).containsExactly(PRICES);
        assertThat(Results.of(lists.select("last"))).containsExactly("[3, 2, 7]");
      }
    }
  }

  @Test
  void onlyCallsWithTheSameOrderAndFilterShareTies(SparkSession spark) {
    String query =
        """
        SELECT collect_sequence(item, at) FILTER (WHERE n > 2), collect_sequence(price, at) FILTER (WHERE n > 2),
          collect_sequence(price, at), collect_sequence(n, -at)
        FROM\s""";
    assertThat(Results.of(spark.sql(query + EVENTS)))
        .containsExactly("['a', 'b', 'c'], [30, 15, 10], [99, 10, 15, 20, 30], [2, 3, 7, 9, 0]");
  }

  @Test
  void aCallThatIgnoresNullsKeepsTheOrderOfTheOthers(SparkSession spark) {
    spark.conf().set("spark.sql.shuffle.partitions", 2);
    String calls =
        """
        SELECT collect_sequence(nullif(item, 'a'), at, ignore_nulls => true)@,
          collect_sequence(nullif(price, 20), at, ignore_nulls => true)@,
          collect_sequence(nullif(n, 7), at, 2, true)@, collect_sequence(nullif(n, 7), at)@""";
    for (String query :
        List.of(
            calls.replace("@", ""),
            calls.replace("@", "") + ", first(1)",
            calls.replace("@", " OVER ()"),
            calls.replace("@", " OVER (ORDER BY n ROWS BETWEEN 9 PRECEDING AND 9 FOLLOWING)"))) {
      assertThat(Results.of(spark.sql(query + " FROM " + EVENTS)))
          .isNotEmpty()
          .allSatisfy(
              row ->
                  assertThat(row)
                      .startsWith(
                          "['z', 'b', 'b', 'c'], [99, 30, 15, 10], [2, 3], [0, 9, 2, 3, NULL]"));
    }
  }

  @Test
  void anOrderKeyIsTheSameUnderOtherNames(SparkSession spark) {
    Dataset<Row> lists =
        spark.sql(
            """
            SELECT collect_sequence(item, struct(at + 1, k)), collect_sequence(price, struct(next, K AS other))
            FROM (SELECT *, at + 1 AS next FROM %s)"""
                .formatted(EVENTS));
    assertThat(Results.of(lists)).containsExactly(ITEMS + ", " + PRICES);
  }

  @Test
  void anAggregationHoldsEachValueOnce(SparkSession spark) {
    Dataset<Row> lists =
        spark.sql(
            "SELECT collect_sequence(item, at), collect_sequence(price, at), collect_sequence(n, at) FROM "
                + EVENTS);
    assertThat(Results.of(lists)).containsExactly(ITEMS + ", " + PRICES + ", [0, 9, 3, 2, 7]");
    assertThat(Plans.batchOperators(lists))
        .hasSize(2)
        .allMatch(
            operator -> operator.expressions().count(AggregateExpression.class::isInstance) == 1);
  }

  @Test
  void aSubqueryAndATableKeepTheOrder(SparkSession spark, @TempDir Path folder) {
    String prices =
        "SELECT p FROM (SELECT collect_sequence(item, at), collect_sequence(price, at) AS p FROM %s)"
            .formatted(EVENTS);
    assertThat(Results.of(spark.sql("SELECT (" + prices + ")"))).containsExactly(PRICES);
    spark.sql("INSERT OVERWRITE DIRECTORY '%s' USING parquet %s".formatted(folder, prices));
    assertThat(Results.of(spark.read().parquet(folder.toString()))).containsExactly(PRICES);
  }

  @Test
  void oneWindowHasOneOrderAcrossSteps(SparkSession spark) {
    Dataset<Row> events = spark.sql(EVENTS);
    for (String name : List.of("item", "price", "n")) {
      events =
          events
              .withColumn(
                  name,
                  collect_sequence(col(name), struct(col("at"), col("k")))
                      .over(Window.partitionBy(col("k").plus(1))))
              .repartition(2)
              .orderBy("at");
    }
    assertThat(events.columns()).containsExactly("k", "at", "item", "price", "n");
    assertThat(Results.of(events.select("item", "price")))
        .hasSize(5)
        .containsOnly(ITEMS + ", " + PRICES);
    assertThat(Results.of(events.select("n"))).containsOnly("[0, 9, 3, 2, 7]");
  }

  @Test
  void aStreamOfARegisteredSessionLinesUp(@TempDir Path folder) throws Exception {
    SparkSession spark = Sessions.withoutExtensions();
    Ragged.register(spark);
    spark.conf().set("spark.sql.shuffle.partitions", 1);
    String input = folder.resolve("events").toString();
    spark.sql(EVENTS).repartition(2).write().parquet(input);
    spark
        .readStream()
        .schema(spark.sql(EVENTS).schema())
        .option("maxFilesPerTrigger", 1)
        .parquet(input)
        .groupBy("k")
        .agg(collect_sequence(col("item"), col("at")), collect_sequence(col("price"), col("at")))
        .writeStream()
        .outputMode("complete")
        .format("memory")
        .queryName("lists")
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();
    assertThat(Results.of(spark.table("lists"))).containsExactly("1, " + ITEMS + ", " + PRICES);
  }
}
