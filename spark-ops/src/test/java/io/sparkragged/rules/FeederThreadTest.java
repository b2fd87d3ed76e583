package io.sparkragged.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.testkit.LocalSpark;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskContext$;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A thread that feeds a script or a Python worker can be inside an operator when its task ends. */
@ExtendWith(LocalSpark.class)
class FeederThreadTest {
  // Static, so that the task and the test share them.
  private static final CompletableFuture<Boolean> INSIDE = new CompletableFuture<>();
  private static final CompletableFuture<Boolean> TASK_ENDED = new CompletableFuture<>();
  private static final CompletableFuture<Boolean> HAD_NEXT = new CompletableFuture<>();

  @Test
  void itsMemoryStaysUntilItLeaves(SparkSession spark) {
    spark.udf().register("pause", (UDF1<Long, Long>) FeederThreadTest::pause, DataTypes.LongType);
    spark
        .range(0, 100, 1, 1)
        .selectExpr("lengths_tile(pause(id), 100000)")
        .queryExecution()
        .toRdd()
        .toJavaRDD()
        .foreachPartition(FeederThreadTest::feedAndReturn);
    TASK_ENDED.complete(true);

    assertThat(HAD_NEXT.join()).isFalse();
    assertThat(SparkEnv.get().memoryManager().executionMemoryUsed()).isZero();
  }

  private static Long pause(Long id) {
    if (id == 50) {
      INSIDE.complete(true);
      TASK_ENDED.join();
    }
    return id;
  }

  private static void feedAndReturn(java.util.Iterator<InternalRow> rows) {
    TaskContext task = TaskContext.get();
    Thread feeder =
        new Thread(
            () -> {
              TaskContext$.MODULE$.setTaskContext(task);
              try {
                HAD_NEXT.complete(rows.hasNext());
              } catch (RuntimeException e) {
                HAD_NEXT.completeExceptionally(e);
              } finally {
                INSIDE.complete(false);
              }
            });
    feeder.start();
    INSIDE.join();
  }
}
