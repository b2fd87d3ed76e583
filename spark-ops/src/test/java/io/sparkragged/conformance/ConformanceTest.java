package io.sparkragged.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import io.sparkragged.support.Failures;
import io.sparkragged.support.Plans;
import io.sparkragged.support.Results;
import io.sparkragged.support.Table;
import io.sparkragged.testkit.LocalSpark;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;

/** Runs each case on every execution path, and on those with batches at three batch sizes. */
@ExtendWith(LocalSpark.class)
class ConformanceTest {
  /** A small query mostly waits for Spark's scheduler, so several cases run at once. */
  private final ExecutorService threads = Executors.newFixedThreadPool(4);

  private final Map<String, String> hadoopSettings = new HashMap<>();

  /** Every scan sends its tasks Hadoop's thousand defaults, through a gzip stream for each. */
  @BeforeEach
  void dropHadoopDefaults(SparkSession spark) {
    // The first JobConf makes Hadoop load further defaults, which would later undo the clearing.
    Configuration hadoop = spark.sparkContext().hadoopConfiguration();
    new JobConf(hadoop).forEach(entry -> hadoopSettings.put(entry.getKey(), entry.getValue()));
    hadoop.clear();
  }

  @AfterEach
  void restore(SparkSession spark) {
    threads.shutdownNow();
    hadoopSettings.forEach(spark.sparkContext().hadoopConfiguration()::set);
  }

  @TestFactory
  List<DynamicTest> cases(SparkSession spark) {
    return ConformanceCase.all().stream()
        .map(
            example -> {
              Future<?> run = threads.submit(() -> check(example, spark.newSession()));
              return dynamicTest(example.name(), () -> await(run));
            })
        .toList();
  }

  private static void await(Future<?> run) throws Throwable {
    try {
      run.get();
    } catch (ExecutionException e) {
      throw e.getCause();
    }
  }

  private static void check(ConformanceCase example, SparkSession spark) {
    SparkSession.setActiveSession(spark);
    Table table = Table.of(example.input(spark));
    table.onEveryPath(
        path -> {
          boolean batched =
              path.isVectorized() && !example.isGuarded() && !example.mixesAggregates();
          String where = example.name() + " on " + path;
          spark.conf().unset("spark.ragged.batchRows");
          spark.conf().set("spark.sql.adaptive.enabled", true);
          checkQuery(example, spark, batched, where);
          if (!path.isVectorized()) {
            return;
          }
          // Adaptive execution runs a job for each stage, and jobs are most of this test's time.
          spark.conf().set("spark.sql.adaptive.enabled", false);
          for (int batchRows : new int[] {1, 3}) {
            spark.conf().set("spark.ragged.batchRows", batchRows);
            checkQuery(example, spark, batched, where + " in batches of " + batchRows);
          }
        });
  }

  private static void checkQuery(
      ConformanceCase example, SparkSession spark, boolean batched, String where) {
    if (!example.errorWords().isEmpty()) {
      Failures.assertFails(
          where, () -> spark.sql(example.sql()).collectAsList(), example.errorWords());
      return;
    }
    Dataset<Row> query = spark.sql(example.sql());
    List<Row> rows = query.collectAsList();
    JsonNode expected = example.json().get("expect");
    assertThat(rows).as(where).hasSize(expected.size());
    for (int i = 0; i < rows.size(); i++) {
      assertThat(JsonValues.matches(expected.get(i), rows.get(i)))
          .withFailMessage(
              "%s: row %d is %s, not %s", where, i, Results.spell(rows.get(i)), expected.get(i))
          .isTrue();
    }
    if (example.json().has("type")) {
      assertThat(query.schema().fields()[0].dataType().catalogString())
          .as(where)
          .isEqualTo(example.json().get("type").asText());
    }
    assertThat(!Plans.batchOperators(query).isEmpty())
        .as("%s has a batch operator in%n%s", where, Plans.of(query))
        .isEqualTo(batched);
  }
}
