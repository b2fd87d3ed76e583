package io.sparkragged.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.arrow.memory.BufferAllocator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.util.ArrowUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;

class LocalSparkTest {
  @Nested
  @ExtendWith(LocalSpark.class)
  class Sessions {
    private SparkSession fromSetUp;

    @BeforeEach
    void setUp(SparkSession spark) {
      fromSetUp = spark;
    }

    @Test
    void theTestAndItsSetUpShareTheActiveSession(SparkSession spark) {
      assertThat(spark).isSameAs(fromSetUp).isSameAs(SparkSession.active());
    }

    @Test
    void runsLocallyAndWritesNothingToTheWorkingDirectory(SparkSession spark) {
      assertThat(spark.range(10).repartition(2).count()).isEqualTo(10);
      assertThat(spark.sparkContext().master()).isEqualTo("local[2]");
      assertThat(spark.sparkContext().uiWebUrl().isEmpty()).isTrue();
      assertThat(spark.conf().get("spark.sql.warehouse.dir")).doesNotContain("spark-warehouse");
    }

    @RepeatedTest(2)
    void nothingReachesTheNextTest(SparkSession spark) {
      assertThat(spark.conf().get("spark.sql.shuffle.partitions")).isEqualTo("3");
      assertThat(spark.catalog().tableExists("numbers")).isFalse();
      assertThat(spark.range(3).storageLevel().useMemory()).isFalse();

      spark.conf().set("spark.sql.shuffle.partitions", "7");
      spark.range(3).cache().createOrReplaceTempView("numbers");
    }

    @RepeatedTest(2)
    void aStoppedContextIsStartedAgain(SparkSession spark) {
      assertThat(spark.range(3).count()).isEqualTo(3);
      spark.stop();
    }
  }

  @Nested
  class Leaks {
    private ExtensionContext context;

    @RegisterExtension final BeforeEachCallback captureContext = given -> context = given;

    @Test
    void aLeakFailsTheTest() {
      LocalSpark extension = new LocalSpark();
      extension.beforeEach(context);
      try (BufferAllocator leaked = ArrowUtils.rootAllocator().newChildAllocator("leaked", 0, 64)) {
        assertThatThrownBy(() -> extension.afterEach(context))
            .isInstanceOf(AssertionError.class)
            .hasMessageContaining(leaked.getName());
      }
    }
  }
}
