package io.sparkragged.benchmarks;

import org.apache.spark.sql.Dataset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import java.util.function.Supplier;

/** Generated data, kept as snappy Parquet between runs. */
final class Inputs {
  static final int FILES = 4;

  private static final Path CACHE = Path.of("benchmarks", "target", "data");

  private Inputs() {}

  /** Writes the files unless an earlier run has. */
  static Dataset<Row> parquet(SparkSession spark, String name, Supplier<Dataset<Row>> generate) {
    Path folder = CACHE.resolve(name);
    if (!Files.exists(folder.resolve("_SUCCESS"))) {
      generate.get().write().mode("overwrite").option("compression", "snappy").parquet(folder.toString());
    }
    return spark.read().parquet(folder.toString());
  }
}
