package io.sparkragged.internal.job;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * Counts that tasks add to while a query runs. Each task reports its partition's, so a partition
 * that is computed twice is counted once, where a plain accumulator would count it twice.
 */
final class Tally implements Serializable {
  private static final long serialVersionUID = 1;

  /** Each report has the counts and then the partition. */
  private final CollectionAccumulator<long[]> reports;

  private final int counters;

  /** Each task has a copy of the tally, and so a report of its own. */
  private transient long @Nullable [] report;

  Tally(SparkSession spark, int counters) {
    reports = spark.sparkContext().collectionAccumulator();
    this.counters = counters;
  }

  /** Call this only in a task. */
  void add(int counter, long amount) {
    if (report == null) {
      report = new long[counters + 1];
      report[counters] = TaskContext.getPartitionId();
      reports.add(report);
    }
    report[counter] += amount;
  }

  long total(int counter) {
    Map<Long, Long> byPartition = new HashMap<>();
    reports.value().forEach(each -> byPartition.put(each[counters], each[counter]));
    return byPartition.values().stream().mapToLong(Long::longValue).sum();
  }
}
