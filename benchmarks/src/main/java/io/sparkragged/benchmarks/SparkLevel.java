package io.sparkragged.benchmarks;

import java.util.Locale;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Option;

/** A level that runs Spark in local mode. */
abstract class SparkLevel extends Level {
  @Option(names = "--rows", description = "Rows of the main workloads, each a list of about 50.")
  long rows = 1_000_000;

  @Option(names = "--shape-rows", description = "The size of the other workloads, in such rows.")
  long shapeRows = 200_000;

  @Option(names = "--threads", description = "The threads that each tool gets.")
  int threads = 2;

  SparkLevel() {
    rounds = 3;
  }

  static SparkSession.Builder localSpark(int threads) {
    return SparkSession.builder()
        .master("local[" + threads + "]")
        .config("spark.ui.enabled", false)
        .config("spark.sql.shuffle.partitions", 2L * threads);
  }

  /** A level adds here the settings that a running session does not take. */
  SparkSession.Builder session() {
    return localSpark(threads);
  }

  abstract void measureAll(SparkSession spark, Peers peers);

  @Override
  final void measureAll(Peers peers) {
    SparkSession spark = session().getOrCreate();
    try {
      measureAll(spark, peers);
    } finally {
      spark.stop();
    }
  }

  @Override
  final int threads() {
    return threads;
  }

  @Override
  String setting() {
    return String.format(
        Locale.ROOT,
        "%,d rows, other shapes like %,d, Spark %s",
        rows,
        shapeRows,
        org.apache.spark.package$.MODULE$.SPARK_VERSION());
  }

  final long standardRowsOf(Shape shape) {
    return shape == Shape.STANDARD ? rows : shapeRows;
  }

  /** A name such as {@code tile, parquet} or {@code tile, parquet, floats}. */
  static String name(Workload workload, String path, Shape shape) {
    return workload.label() + ", " + path + (shape == Shape.STANDARD ? "" : ", " + shape.label);
  }
}
