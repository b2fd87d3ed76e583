package io.sparkragged.benchmarks;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.SparkSession;

/** The folder into which contenders write Parquet, one at a time. */
final class Output {
  static final String FOLDER = "benchmarks/target/output";

  private Output() {}

  static void clear() {
    try {
      FileUtils.deleteDirectory(new File(FOLDER));
      Files.createDirectories(Path.of(FOLDER));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads back what {@code write} leaves in the empty folder. */
  static String digestOf(Runnable write, SparkSession spark) {
    clear();
    write.run();
    // The sequences command names each list after its column.
    return Digests.of(spark.read().parquet(FOLDER).withColumnRenamed("item", "result"));
  }

  static long bytes() {
    return FileUtils.listFiles(new File(FOLDER), new String[] {"parquet"}, true).stream()
        .mapToLong(File::length)
        .sum();
  }
}
