package io.sparkragged.udf.internal.exec.batch;

import java.io.Serializable;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** What a batch operator reports in Spark's UI. */
public record OperatorMetrics(
    SQLMetric rows, SQLMetric batches, SQLMetric kernelTime, SQLMetric peakMemory)
    implements Serializable {

  /** Keeps tasks that never report out of the minimum and the median. */
  private static final long UNSET = -1;

  public static OperatorMetrics create(SparkContext context) {
    return new OperatorMetrics(
        SQLMetrics.createMetric(context, "number of output rows"),
        SQLMetrics.createMetric(context, "number of batches"),
        SQLMetrics.createNanoTimingMetric(context, "kernel time", UNSET),
        SQLMetrics.createSizeMetric(context, "peak memory", UNSET));
  }

  public Map<String, SQLMetric> byName() {
    return Map.of(
        "numOutputRows",
        rows,
        "numBatches",
        batches,
        "kernelTime",
        kernelTime,
        "peakMemory",
        peakMemory);
  }

  public void recordPeakMemory(long bytes) {
    peakMemory.set(Math.max(peakMemory.value(), bytes));
  }
}
