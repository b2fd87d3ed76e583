package io.sparkragged.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Generated data, kept as snappy Parquet between runs. */
final class Inputs {
  static final int FILES = 4;

  static final Path CACHE = Path.of("benchmarks", "target", "data");

  private Inputs() {}

  /** Writes the files unless an earlier run has. */
  static Dataset<Row> parquet(SparkSession spark, String name, Supplier<Dataset<Row>> generate) {
    Path folder = CACHE.resolve(name);
    if (!Files.exists(folder.resolve("_SUCCESS"))) {
      generate
          .get()
          .write()
          .mode("overwrite")
          .option("compression", "snappy")
          .parquet(folder.toString());
    }
    return spark.read().parquet(folder.toString());
  }
}
