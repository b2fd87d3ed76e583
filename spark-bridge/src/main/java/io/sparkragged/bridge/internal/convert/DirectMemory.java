package io.sparkragged.bridge.internal.convert;

import io.netty.util.internal.PlatformDependent;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;

/**
 * Refuses an Arrow allocation that the JVM or its container has no room for. That fails one task
 * with a reason, where the cluster manager would kill the executor without one.
 */
final class DirectMemory {
  private static final AtomicLong OFF_HEAP_GRANTS = new AtomicLong();

  /** No overhead is too small for this much, so ordinary batches need not read the settings. */
  private static final long ALWAYS_ALLOWED_BYTES = 16L << 20;

  private DirectMemory() {}

  /** Notes bytes that Spark's off-heap pool covers, and the memory overhead therefore need not. */
  static void addOffHeapGrant(long bytes) {
    OFF_HEAP_GRANTS.addAndGet(bytes);
  }

  static void checkRoom(long bytes) {
    long total = ArrowMemory.root().getAllocatedMemory() + bytes;
    if (total <= ALWAYS_ALLOWED_BYTES) {
      return;
    }
    long jvmLimit = PlatformDependent.maxDirectMemory();
    if (total > jvmLimit) {
      throw refusal(bytes, total, jvmLimit, "-XX:MaxDirectMemorySize");
    }
    SparkEnv environment = SparkEnv.get();
    long overhead = environment == null ? Long.MAX_VALUE : overhead(environment.conf());
    long granted = OFF_HEAP_GRANTS.get();
    if (total - granted > overhead) {
      throw refusal(bytes, total, overhead + granted, "spark.executor.memoryOverhead");
    }
  }

  /** Returns what an executor's container holds beside its heap, by Spark's formula. */
  static long overhead(SparkConf settings) {
    if (settings.contains("spark.executor.memoryOverhead")) {
      return settings.getSizeAsMb("spark.executor.memoryOverhead") << 20;
    }
    String master = settings.get("spark.master", "");
    if (!master.startsWith("yarn") && !master.startsWith("k8s://")) {
      return Long.MAX_VALUE;
    }
    double factor =
        settings.getDouble(
            "spark.executor.memoryOverheadFactor",
            settings.getDouble("spark.kubernetes.memoryOverheadFactor", 0.1));
    long share = (long) (factor * settings.getSizeAsMb("spark.executor.memory", "1g"));
    return Math.max(share, settings.getSizeAsMb("spark.executor.minMemoryOverhead", "384m")) << 20;
  }

  private static OutOfMemoryException refusal(long bytes, long total, long limit, String setting) {
    return new OutOfMemoryException(
        ("an Arrow buffer of %d bytes would bring this JVM's Arrow memory to %d bytes, but %s"
                + " leaves room for %d; raise that, or run fewer tasks at once")
            .formatted(bytes, total, setting, limit));
  }
}
