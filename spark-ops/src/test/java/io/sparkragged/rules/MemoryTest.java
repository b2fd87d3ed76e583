package io.sparkragged.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.support.ExecutionPath;
import io.sparkragged.support.Plans;
import io.sparkragged.support.Results;
import io.sparkragged.support.Table;
import io.sparkragged.testkit.LocalSpark;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.TaskMemoryManager;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The limits on a row and on a batch, and what the operator reports. {@link LocalSpark} fails any
 * of these tests that leaves Arrow memory behind.
 */
@ExtendWith(LocalSpark.class)
class MemoryTest {
  @Test
  void aRowMayReachMaxRowElementsButNotPassIt(SparkSession spark) {
    spark.conf().set("spark.ragged.maxRowElements", 100);
    Table table = Table.of(spark, "n int", "100", "101", "100");
    table.assertGives("try_lengths_tile(id, n)[99]", "0", "NULL", "2");
    table.assertFails("lengths_tile(id, n)", "lengths_tile", "maxRowElements", "101", "100");
  }

  @Test
  void elementsAtAnyDepthCount(SparkSession spark) {
    spark.conf().set("spark.ragged.maxRowElements", 100);
    Table.of(spark, "a array<int>", "sequence(1, 60)")
        .assertFails("lengths_tile(a, 2)", "lengths_tile", "maxRowElements");
  }

  @Test
  void hugeRowsAreRefusedBeforeTheyAreAllocated(SparkSession spark) {
    Table table = Table.of(spark, "a array<int>, n bigint", "array(0), 9223372036854775807");
    table.assertFails("lengths_tile(a, n)", "lengths_tile", "maxRowElements");
    table.assertFails(
        "ragged_fill_empty_rows(a, a, n, 0)", "ragged_fill_empty_rows", "maxRowElements");
    table.assertFails(
        "sparse_fill_empty_rows(array(a), a, array(n), 0)",
        "sparse_fill_empty_rows",
        "maxRowElements");
  }

  @Test
  void moreBytesThanASparkRowHoldsAreRefused(SparkSession spark) {
    Table.of(spark, "text string", "repeat('x', 100000)")
        .assertFails("lengths_tile(text, 50000)", "lengths_tile", "bytes");
  }

  @Test
  void aBatchPastBatchBytesIsSplit(SparkSession spark) {
    Table table = Table.of(spark.range(200).selectExpr("id", "if(id = 77, 1000, 20) AS n"));
    spark.conf().set("spark.ragged.batchBytes", "1k");
    // Row 77 is larger than a batch may be, and cannot be split.
    table.assertSameAs("id, lengths_tile(id, n)", "id, array_repeat(id, n)");
    for (ExecutionPath path : List.of(ExecutionPath.PARQUET_SCAN, ExecutionPath.SHUFFLED_ROWS)) {
      table.use(path);
      assertThat(metric(run(spark, "lengths_tile(id, n)"), "batches")).isGreaterThan(20);
    }
  }

  @Test
  void theOperatorReportsItsWork(SparkSession spark) {
    Table table = Table.of(spark.range(200).toDF());
    spark.conf().set("spark.ragged.batchRows", 50);
    for (ExecutionPath path : List.of(ExecutionPath.PARQUET_SCAN, ExecutionPath.SHUFFLED_ROWS)) {
      table.use(path);
      SparkPlan operator = run(spark, "lengths_tile(id, 10)");
      assertThat(metric(operator, "rows")).isEqualTo(200);
      assertThat(metric(operator, "batches")).isEqualTo(4);
      assertThat(metric(operator, "kernel")).isPositive();
      assertThat(metric(operator, "memory")).isGreaterThanOrEqualTo(50 * 10 * Long.BYTES);
    }
  }

  @Test
  void aLimitLeavesNothingBehind(SparkSession spark) {
    spark.conf().set("spark.ragged.batchRows", 10);
    Table.of(spark.range(1000).toDF())
        .assertQueryGives("SELECT size(lengths_tile(id, 3)) FROM t LIMIT 1", "3");
  }

  @Test
  void aFailureInALaterBatchLeavesNothingBehind(SparkSession spark) {
    spark.conf().set("spark.ragged.batchRows", 10);
    Table table = Table.of(spark.range(1000).toDF());
    table.assertFails(
        "reverse_sequence(lengths_tile(id, 3), if(id = 555, 57, 1))", "reverse_sequence", "57");
    table.assertFails("lengths_tile(id, 3), if(id = 555, raise_error('not ours'), 0)", "not ours");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void arrowsMemoryIsChargedToTheTask(boolean vectorized, SparkSession spark) {
    spark.conf().set("spark.ragged.vectorized", vectorized);
    List<Long> charged =
        spark
            .range(0, 2, 1, 1)
            .selectExpr("lengths_tile(id, 200000)")
            .queryExecution()
            .toRdd()
            .toJavaRDD()
            .map(row -> TaskContext.get().taskMemoryManager().getMemoryConsumptionForThisTask())
            .collect();
    assertThat(charged).hasSize(2).allMatch(bytes -> bytes >= 200_000 * Long.BYTES);
    assertThat(SparkEnv.get().memoryManager().executionMemoryUsed()).isZero();
  }

  @Test
  void theChargeYieldsToAnOperatorThatNeedsTheMemory(SparkSession spark) {
    List<Long> stillCharged =
        spark
            .range(0, 1, 1, 1)
            .selectExpr("lengths_tile(id, 200000)")
            .queryExecution()
            .toRdd()
            .toJavaRDD()
            .map(row -> chargedBesideAGreedyOperator())
            .collect();
    assertThat(stillCharged).containsExactly(0L);
  }

  private static long chargedBesideAGreedyOperator() {
    TaskMemoryManager manager = TaskContext.get().taskMemoryManager();
    MemoryConsumer greedy =
        new MemoryConsumer(manager, manager.getTungstenMemoryMode()) {
          @Override
          public long spill(long size, MemoryConsumer trigger) {
            return 0;
          }
        };
    long granted = greedy.acquireMemory(1L << 40);
    long others = manager.getMemoryConsumptionForThisTask() - granted;
    greedy.freeMemory(granted);
    return others;
  }

  /** The optimizer evaluates these calls on the driver, where no task ends to free memory. */
  @Test
  void callsOutsideATaskLeaveNothingBehind(SparkSession spark) {
    String query = "SELECT lengths_tile(7, 2), lengths_tile(col1, 1) FROM VALUES (1), (2)";
    assertThat(Results.of(spark.sql(query))).containsExactly("[7, 7], [1]", "[7, 7], [2]");
  }

  private static SparkPlan run(SparkSession spark, String call) {
    Dataset<Row> query = spark.table("t").selectExpr(call);
    assertThat(query.collectAsList()).hasSize(200);
    return Plans.batchOperators(query).get(0);
  }

  /** Finds a metric by a word of the name under which Spark's UI shows it. */
  private static long metric(SparkPlan operator, String word) {
    List<SQLMetric> metrics =
        Results.entries(operator.metrics().values()).stream()
            .map(SQLMetric.class::cast)
            .filter(metric -> metric.name().get().contains(word))
            .toList();
    assertThat(metrics).as("metrics named for %s", word).hasSize(1);
    return metrics.get(0).value();
  }
}
