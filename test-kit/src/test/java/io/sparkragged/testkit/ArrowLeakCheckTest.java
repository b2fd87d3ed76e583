package io.sparkragged.testkit;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.spark.sql.util.ArrowUtils;
import org.junit.jupiter.api.Test;

class ArrowLeakCheckTest {
  private final BufferAllocator root = ArrowUtils.rootAllocator();

  @Test
  void failsOnMemoryLeftBehind() {
    ArrowLeakCheck check = ArrowLeakCheck.start();
    try (ArrowBuf leaked = root.buffer(64)) {
      assertThatThrownBy(() -> check.assertNothingLeft(Duration.ZERO))
          .isInstanceOf(AssertionError.class)
          .hasMessageContaining(leaked.capacity() + " bytes");
    }
  }

  @Test
  void failsOnAnAllocatorLeftOpenEvenIfEmpty() {
    ArrowLeakCheck check = ArrowLeakCheck.start();
    try (BufferAllocator child = root.newChildAllocator("forgotten", 0, 1024)) {
      assertThatThrownBy(() -> check.assertNothingLeft(Duration.ZERO))
          .isInstanceOf(AssertionError.class)
          .hasMessageContaining(child.getName());
    }
  }

  @Test
  void ignoresWhatWasThereBefore() {
    try (BufferAllocator child = root.newChildAllocator("earlier", 0, 1024);
        ArrowBuf unused = child.buffer(64)) {
      ArrowLeakCheck check = ArrowLeakCheck.start();
      assertThatCode(() -> check.assertNothingLeft(Duration.ZERO)).doesNotThrowAnyException();
    }
  }

  @Test
  void waitsForATaskThatIsStillEnding() {
    ArrowLeakCheck check = ArrowLeakCheck.start();
    BufferAllocator child = root.newChildAllocator("ending", 0, 1024);
    CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS).execute(child::close);
    assertThatCode(() -> check.assertNothingLeft(Duration.ofMinutes(1))).doesNotThrowAnyException();
  }
}
