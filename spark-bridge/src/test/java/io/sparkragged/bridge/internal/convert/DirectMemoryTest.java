package io.sparkragged.bridge.internal.convert;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DirectMemoryTest {
  @ParameterizedTest
  @CsvSource({
    "yarn, spark.executor.memory, 1g, 384",
    "yarn, spark.executor.memory, 10g, 1024",
    "yarn, spark.executor.memory, 10240, 1024",
    "k8s://cluster, spark.executor.memoryOverheadFactor, 0.5, 512",
    "local, spark.executor.memoryOverhead, 100, 100",
    "yarn, spark.executor.memoryOverhead, 2g, 2048"
  })
  void theOverheadIsThatOfTheContainer(String master, String key, String value, long mebibytes) {
    SparkConf settings = new SparkConf(false).setMaster(master).set(key, value);
    assertThat(DirectMemory.overhead(settings)).isEqualTo(mebibytes << 20);
  }

  @Test
  void withoutAContainerThereIsNoLimit() {
    SparkConf settings = new SparkConf(false).setMaster("local");
    assertThat(DirectMemory.overhead(settings)).isEqualTo(Long.MAX_VALUE);
  }
}
