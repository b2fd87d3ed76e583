package io.sparkragged.testkit;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.spark.sql.util.ArrowUtils;

/**
 * Compares Spark's root Arrow allocator with how it was at the start, so that one test's leak is
 * not blamed on the tests after it.
 */
final class ArrowLeakCheck {
  /** A failed or limited query returns while its other tasks are still being killed. */
  private static final Duration TIME_FOR_TASKS_TO_END = Duration.ofSeconds(5);

  private final BufferAllocator root = ArrowUtils.rootAllocator();
  private final long bytesAtStart = root.getAllocatedMemory();
  private final Set<BufferAllocator> childrenAtStart = Set.copyOf(root.getChildAllocators());

  private ArrowLeakCheck() {}

  static ArrowLeakCheck start() {
    return new ArrowLeakCheck();
  }

  void assertNothingLeft() throws InterruptedException {
    assertNothingLeft(TIME_FOR_TASKS_TO_END);
  }

  void assertNothingLeft(Duration patience) throws InterruptedException {
    long start = System.nanoTime();
    while (true) {
      long bytes = Math.max(0, root.getAllocatedMemory() - bytesAtStart);
      List<String> children =
          root.getChildAllocators().stream()
              .filter(child -> !childrenAtStart.contains(child))
              .map(BufferAllocator::getName)
              .toList();
      if (bytes == 0 && children.isEmpty()) {
        return;
      }
      if (System.nanoTime() - start >= patience.toNanos()) {
        throw new AssertionError(
            "The test left %d bytes of Arrow memory allocated, and these allocators open: %s"
                .formatted(bytes, children));
      }
      Thread.sleep(10);
    }
  }
}
