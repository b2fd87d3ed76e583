package io.sparkragged.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.support.Plans;
import io.sparkragged.testkit.LocalSpark;
import java.io.File;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.memory.TaskMemoryManager;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.TaskCompletionListener;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * An aggregation whose executor gets busy. Spark grants nothing to a task that holds more than its
 * share, so such a task can only go on by giving up its groups.
 */
@ExtendWith(LocalSpark.class)
class AggregateMemoryTest {
  private static final int KEYS = 20_000;
  private static final int WIDTH = 64;
  private static final AtomicInteger ROWS_UNTIL_BUSY = new AtomicInteger();

  private SparkSession spark;

  @BeforeEach
  void usePlainPlans(SparkSession spark) {
    this.spark = spark;
    spark.conf().set("spark.sql.adaptive.enabled", false);
    spark.conf().set("spark.sql.shuffle.partitions", 1);
    spark.conf().set("spark.ragged.batchRows", 1000);
    UDF0<Boolean> countRow =
        () -> {
          if (ROWS_UNTIL_BUSY.decrementAndGet() == 0) {
            becomeBusy();
          }
          return true;
        };
    spark
        .udf()
        .register("count_row", functions.udf(countRow, DataTypes.BooleanType).asNondeterministic());
  }

  @AfterEach
  void noSpillFileIsLeft() {
    assertThat(Scala.list(SparkEnv.get().blockManager().diskBlockManager().getAllFiles()))
        .extracting(File::getName)
        .noneMatch(name -> name.startsWith("temp_local"));
  }

  @Test
  void thePartialSideMakesRoomForTheNextOperator() {
    ROWS_UNTIL_BUSY.set(KEYS + KEYS / 2);
    // One partition needs no shuffle, so both sides share a task.
    SparkPlan plan = Plans.of(sums(1, "count_row()"));

    assertWhole(plan.execute().toJavaRDD().map(AggregateMemoryTest::checkedKey).collect());
    assertThat(ROWS_UNTIL_BUSY.get()).isNegative();
  }

  @Test
  void theFinalSideSpillsWithoutAnyNewMemory() {
    ROWS_UNTIL_BUSY.set(KEYS * 3 / 4);
    SparkPlan merge = finalSide(sums(2, "true"));
    Filter counter = (Filter) spark.range(1).where("count_row()").queryExecution().analyzed();
    SparkPlan plan =
        merge.withNewChildren(
            Scala.<SparkPlan>seq(
                List.of(new FilterExec(counter.condition(), merge.children().head()))));

    assertWhole(plan.execute().toJavaRDD().map(AggregateMemoryTest::checkedKey).collect());
    assertThat(plan.metrics().apply("numSpills").value()).isOne();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1500, KEYS - 1})
  void theFinalSideMakesRoomForTheNextOperator(int rowsBefore) {
    assertWhole(
        finalSide(sums(2, "true"))
            .execute()
            .toJavaRDD()
            .mapPartitions(rows -> keysBesideAnOperator(rows, rowsBefore, KEYS))
            .collect());
  }

  @Test
  void spilledGroupsNeedNotBeRead() {
    List<Long> keys =
        finalSide(sums(2, "true"))
            .execute()
            .toJavaRDD()
            .mapPartitions(rows -> keysBesideAnOperator(rows, 3, 5))
            .collect();
    assertThat(keys).hasSize(5);
  }

  private Dataset<Row> sums(int partitions, String condition) {
    return spark.sql(
        """
        SELECT id %% %d AS key, segment_agg(array_repeat(id, %d), 'sum')
        FROM range(0, %d, 1, %d) WHERE %s GROUP BY 1"""
            .formatted(KEYS, WIDTH, 2 * KEYS, partitions, condition));
  }

  private static SparkPlan finalSide(Dataset<Row> query) {
    return Plans.batchOperators(query).stream()
        .filter(node -> node.nodeName().equals("RaggedFinalAggregate"))
        .findFirst()
        .orElseThrow();
  }

  private static void assertWhole(List<Long> keys) {
    assertThat(keys.stream().sorted().toList())
        .isEqualTo(LongStream.range(0, KEYS).boxed().toList());
  }

  private static long checkedKey(InternalRow row) {
    long key = row.getLong(0);
    assertThat(row.getArray(1).toLongArray()).hasSize(WIDTH).containsOnly(2 * key + KEYS);
    return key;
  }

  /** Asks for memory as a sorter does: while it holds a row that it has not yet copied. */
  private static Iterator<Long> keysBesideAnOperator(
      Iterator<InternalRow> rows, int rowsBefore, int limit) {
    List<Long> keys = new ArrayList<>();
    while (keys.size() < limit && rows.hasNext()) {
      InternalRow row = rows.next();
      if (keys.size() == rowsBefore) {
        becomeBusy();
        assertThat(holder(TaskContext.get().taskMemoryManager(), 1000).getUsed()).isEqualTo(1000);
      }
      keys.add(checkedKey(row));
    }
    return keys.iterator();
  }

  /** Makes Spark count so many tasks that each one's share is less than half of the groups. */
  private static void becomeBusy() {
    long pool = SparkEnv.get().memoryManager().maxOnHeapStorageMemory();
    for (long task = 1; task <= pool / (KEYS * WIDTH * Long.BYTES * 2 / 5); task++) {
      holder(new TaskMemoryManager(SparkEnv.get().memoryManager(), Long.MAX_VALUE - task), 1);
    }
  }

  /** Returns a consumer that holds what it is granted until the running task ends. */
  private static MemoryConsumer holder(TaskMemoryManager manager, long bytes) {
    MemoryConsumer holder =
        new MemoryConsumer(manager, MemoryMode.ON_HEAP) {
          @Override
          public long spill(long size, MemoryConsumer trigger) {
            return 0;
          }
        };
    long granted = holder.acquireMemory(bytes);
    TaskContext.get()
        .addTaskCompletionListener((TaskCompletionListener) ended -> holder.freeMemory(granted));
    return holder;
  }
}
