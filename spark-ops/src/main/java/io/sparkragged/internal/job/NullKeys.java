package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.udf;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * Leaves out the events that have a NULL in their key, and counts them on the way. Each task
 * reports its partition's count, so a partition that is computed twice is counted once.
 */
final class NullKeys {
  private final CollectionAccumulator<long[]> reports;

  NullKeys(SparkSession spark) {
    reports = spark.sparkContext().collectionAccumulator();
  }

  Dataset<Row> leaveOut(Dataset<Row> events, Column[] key) {
    Column isWhole = Arrays.stream(key).map(Column::isNotNull).reduce(Column::and).orElseThrow();
    // Spark would test a deterministic condition on a partition column once for each folder.
    Column counted = udf(new Counter(reports), DataTypes.BooleanType).asNondeterministic().apply();
    return events.where(isWhole.or(counted));
  }

  /** It is complete once a query has read all the events. */
  long count() {
    Map<Long, Long> byPartition = new HashMap<>();
    reports.value().forEach(report -> byPartition.put(report[0], report[1]));
    return byPartition.values().stream().mapToLong(Long::longValue).sum();
  }

  /** Each task has a copy of its own. */
  private static final class Counter implements UDF0<Boolean> {
    private static final long serialVersionUID = 1;

    private final CollectionAccumulator<long[]> reports;
    private transient long @Nullable [] report;

    Counter(CollectionAccumulator<long[]> reports) {
      this.reports = reports;
    }

    @Override
    public Boolean call() {
      if (report == null) {
        report = new long[] {TaskContext.getPartitionId(), 0};
        reports.add(report);
      }
      report[1]++;
      return false;
    }
  }
}
