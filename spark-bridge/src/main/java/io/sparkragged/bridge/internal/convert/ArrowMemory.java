package io.sparkragged.bridge.internal.convert;

import java.lang.management.ManagementFactory;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.spark.sql.util.ArrowUtils;
import org.jspecify.annotations.Nullable;

/**
 * Spark's root allocator, tried once in each JVM. Without certain JVM flags Arrow fails in a class
 * initializer, and every later use then says only that a class could not be initialized.
 */
final class ArrowMemory {
  private static final String OPEN_BUFFERS = "--add-opens=java.base/java.nio=ALL-UNNAMED";
  private static final String ALLOW_UNSAFE = "--sun-misc-unsafe-memory-access=allow";
  private static final String NETTY_REFLECTION = "io.netty.tryReflectionSetAccessible";

  private static final @Nullable String REFUSAL = tryArrow();

  private ArrowMemory() {}

  static BufferAllocator root() {
    if (REFUSAL != null) {
      throw new IllegalStateException(REFUSAL);
    }
    return ArrowUtils.rootAllocator();
  }

  /** Flags are blamed only once Arrow has failed, since what it needs varies with its version. */
  private static @Nullable String tryArrow() {
    try (ArrowBuf buffer = ArrowUtils.rootAllocator().buffer(Long.BYTES)) {
      buffer.setLong(0, 0);
      buffer.nioBuffer(0, Long.BYTES);
      return null;
    } catch (LinkageError | RuntimeException failure) {
      List<String> missing = missingFlags();
      // With no flag to name, Arrow's own error is the better one, and the next use raises it.
      return missing.isEmpty()
          ? null
          : "Arrow cannot run in this JVM without "
              + String.join(" ", missing)
              + "; add that to spark.driver.extraJavaOptions and spark.executor.extraJavaOptions,"
              + " or to the java command that starts Spark.";
    }
  }

  private static List<String> missingFlags() {
    List<String> missing = new ArrayList<>();
    if (!Buffer.class.getModule().isOpen("java.nio", ArrowBuf.class.getModule())) {
      missing.add(OPEN_BUFFERS);
    }
    if (Runtime.version().feature() >= 24
        && !ManagementFactory.getRuntimeMXBean().getInputArguments().contains(ALLOW_UNSAFE)) {
      missing.add(ALLOW_UNSAFE);
    }
    if (!Boolean.getBoolean(NETTY_REFLECTION)) {
      missing.add("-D" + NETTY_REFLECTION + "=true");
    }
    return missing;
  }
}
