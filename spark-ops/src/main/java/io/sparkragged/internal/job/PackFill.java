package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.size;
import static org.apache.spark.sql.functions.udf;

import io.sparkragged.internal.frame.TypedColumn;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * Measures how full packs are, on their way to the output. Each task reports its partition's
 * figures, so a partition that is computed twice is counted once.
 */
final class PackFill {
  private static final int PARTITION = 0;
  private static final int PACKS = 1;
  private static final int ENTRIES = 2;

  private final CollectionAccumulator<long[]> reports;
  private final int length;

  PackFill(SparkSession spark, int length) {
    reports = spark.sparkContext().collectionAccumulator();
    this.length = length;
  }

  Dataset<Row> measure(Dataset<Row> packs) {
    Column entries = size(col(TypedColumn.quote(packs.columns()[0])));
    return packs.where(
        udf(new Counter(reports), DataTypes.BooleanType).asNondeterministic().apply(entries));
  }

  /** A preview makes only as many packs as it needs. */
  String report(boolean isPreview) {
    Map<Long, long[]> byPartition = new HashMap<>();
    reports.value().forEach(report -> byPartition.put(report[PARTITION], report));
    long packs = byPartition.values().stream().mapToLong(report -> report[PACKS]).sum();
    long entries = byPartition.values().stream().mapToLong(report -> report[ENTRIES]).sum();
    if (packs == 0) {
      return "No row has entries, so there are no packs.";
    }
    double full = 100.0 * entries / packs / length;
    return String.format(
        Locale.ROOT,
        "%s%,d %s of %,d %s %,d %s: %.2f%% full, %.2f%% padding.",
        isPreview && packs > Preview.ROWS ? "The first " : "",
        packs,
        packs == 1 ? "pack" : "packs",
        length,
        packs == 1 ? "holds" : "hold",
        entries,
        entries == 1 ? "entry" : "entries",
        full,
        Math.max(0, 100 - full));
  }

  /** Each task has a copy of its own. */
  private static final class Counter implements UDF1<Integer, Boolean> {
    private static final long serialVersionUID = 1;

    private final CollectionAccumulator<long[]> reports;
    private transient long @Nullable [] report;

    Counter(CollectionAccumulator<long[]> reports) {
      this.reports = reports;
    }

    @Override
    public Boolean call(Integer entries) {
      if (report == null) {
        report = new long[] {TaskContext.getPartitionId(), 0, 0};
        reports.add(report);
      }
      report[PACKS]++;
      report[ENTRIES] += entries;
      return true;
    }
  }
}
