package io.sparkragged.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.support.Plans;
import io.sparkragged.support.Results;
import io.sparkragged.support.Sessions;
import io.sparkragged.testkit.LocalSpark;
import io.sparkragged.udf.ArrowBatch;
import io.sparkragged.udf.ArrowUdf;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A call that is written once is planned and computed about once, however calls are chained. */
@ExtendWith(LocalSpark.class)
class EvaluationsTest {
  private static final int ROWS = 4;
  private static final int STEPS = 16;
  private static final AtomicLong EVALUATIONS = new AtomicLong();

  @TempDir static Path folder;

  private Dataset<Row> rows;

  @BeforeAll
  static void write(SparkSession spark) {
    spark
        .range(0, ROWS, 1, 1)
        .selectExpr("id", "array(named_struct('x', id)) AS a")
        .write()
        .mode("append")
        .parquet(folder.toString());
  }

  @BeforeEach
  void read(SparkSession spark) {
    String type = "array<struct<x: bigint>>";
    ArrowUdf.of("same", "a " + type + ", step int", type, EvaluationsTest::same).register(spark);
    rows = spark.read().schema("id bigint, a " + type).parquet(folder.toString());
  }

  private static FieldVector same(ArrowBatch batch) {
    EVALUATIONS.addAndGet(batch.rowCount());
    return batch.argument(0);
  }

  @Test
  void aChainInOneCondition() {
    String and = chain(" AND ", i -> "id < %d AND size(same(a, %1$d)) = 1".formatted(ROWS + i));
    String or = chain(" OR ", i -> "(id >= 0 AND size(same(a, %d)) = 0)".formatted(i));
    String when = chain(" ", i -> "WHEN id >= 0 AND size(same(a, %d)) = 0 THEN 0".formatted(i));

    assertComputes(STEPS, rows.where(and));
    assertComputes(STEPS, rows.where(or + " OR size(a) = 1"));
    assertComputes(STEPS, rows.selectExpr(and));
    assertComputes(STEPS, rows.selectExpr("CASE " + when + " END"));
  }

  @Test
  void aChainOfFilters() {
    Dataset<Row> query = rows;
    for (int i = 0; i < STEPS; i++) {
      query = query.where("id >= 0 AND size(same(a, %d)) = 1".formatted(i));
    }
    assertComputes(STEPS, query);
  }

  @ParameterizedTest
  @ValueSource(strings = {"same(a, %d)", "if(size(a) > 0, same(a, %d), a)"})
  void aChainOfColumnsAndFilters(String step) {
    Dataset<Row> query = rows;
    for (int i = 0; i < STEPS; i++) {
      query = query.withColumn("a", functions.expr(step.formatted(i))).where("size(a) = 1");
    }
    assertComputes(STEPS, query);
    assertThat(Plans.of(query.where("id = 2")).toString()).contains("EqualTo(id,2)");
  }

  @Test
  void aChainOfColumnsUnderAJoin() {
    Dataset<Row> query = rows;
    for (int i = 0; i < STEPS; i++) {
      query = query.withColumn("a", functions.expr("if(size(a) > 0, same(a, %d), a)".formatted(i)));
    }
    assertComputes(STEPS, query.join(rows.select("a"), "a"));
  }

  @Test
  void aFilterOnAColumnReadsThatColumn() {
    assertComputes(1, rows.selectExpr("id", "same(a, 0) AS b").where("size(b) = 1 AND b[0].x < 9"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"explode", "posexplode", "inline"})
  void aGeneratorComputesItsCallOnce(String generator) {
    assertComputes(1, rows.selectExpr(generator + "(same(a, 0))"));
    assertComputes(
        1, rows.repartition(1).selectExpr("same(a, 0) AS b").selectExpr(generator + "(b)"));
  }

  @Test
  void aCachedColumnIsNotComputedAgain() {
    Dataset<Row> cached = rows.selectExpr("same(a, 0) AS b").cache();
    assertThat(cached.count()).isEqualTo(ROWS);
    EVALUATIONS.set(0);

    assertThat(Results.of(cached.selectExpr("explode(b)"))).hasSize(ROWS);
    assertThat(EVALUATIONS).hasValue(0);
  }

  @Test
  void inASessionThatWasRunning() {
    read(Sessions.withoutExtensions());
    aGeneratorComputesItsCallOnce("explode");
    aChainOfColumnsAndFilters("if(size(a) > 0, same(a, %d), a)");
  }

  private static String chain(String separator, IntFunction<String> link) {
    return IntStream.range(0, STEPS).mapToObj(link).collect(Collectors.joining(separator));
  }

  private static void assertComputes(int calls, Dataset<Row> query) {
    String plan = query.queryExecution().sparkPlan().toString();
    EVALUATIONS.set(0);

    assertThat(Results.of(query)).hasSize(ROWS);
    assertThat(EVALUATIONS).as(plan).hasValue((long) calls * ROWS);
    assertThat(Plans.nodes(query.queryExecution().sparkPlan())).hasSizeLessThan(8 * calls);
  }
}
