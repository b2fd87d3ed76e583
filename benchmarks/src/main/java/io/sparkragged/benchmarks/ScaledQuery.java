package io.sparkragged.benchmarks;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.util.ArrowUtils;

/** The library's query on one of two sizes of input, with its peak memory. */
record ScaledQuery(String tool, String spelling, Contender query, Contender reference)
    implements Contender {
  private static final int SAMPLE_MILLISECONDS = 25;

  static List<Contender> contenders(Workload workload, SparkSession spark, long rows) {
    return List.of(
        on(LIBRARY, workload, spark, rows),
        on(LIBRARY + ", ten times the rows", workload, spark, 10 * rows));
  }

  private static Contender on(String tool, Workload workload, SparkSession spark, long rows) {
    Shape shape = Shape.STANDARD;
    Dataset<Row> input = spark.read().parquet(new Inputs(spark).listsInSmallRowGroups(rows));
    return new ScaledQuery(
        tool,
        String.format(Locale.ROOT, "%,d rows", rows),
        QueryContender.selecting(tool, workload.call(shape), input, shape),
        QueryContender.selecting(JavaUdfs.TOOL, workload.javaUdf, input, shape));
  }

  /** The two sizes have different results, so each is compared with the Java UDF's. */
  @Override
  public String digest() {
    return query.digest().equals(reference.digest()) ? "right" : "wrong on " + spelling;
  }

  @Override
  public double time() {
    return query.time();
  }

  /** The most that one more run, which is not timed, adds to the live heap and Arrow's memory. */
  @Override
  public OptionalLong bytes() {
    long idle = liveBytes();
    long peak = idle;
    CompletableFuture<Double> run = CompletableFuture.supplyAsync(query::time);
    while (!run.isDone()) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(SAMPLE_MILLISECONDS));
      peak = Math.max(peak, liveBytes());
    }
    run.join();
    return OptionalLong.of(peak - idle);
  }

  private static long liveBytes() {
    System.gc();
    long heap =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .map(MemoryPoolMXBean::getCollectionUsage)
            .filter(Objects::nonNull)
            .mapToLong(MemoryUsage::getUsed)
            .sum();
    return heap + ArrowUtils.rootAllocator().getAllocatedMemory();
  }
}
