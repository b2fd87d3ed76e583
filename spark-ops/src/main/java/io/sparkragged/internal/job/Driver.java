package io.sparkragged.internal.job;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Starts and stops the process's Spark. Each setting made here yields to one of the user's. */
final class Driver implements AutoCloseable {
  private static final String CATALOG = "spark.sql.catalogImplementation";
  private static final String WAREHOUSE = "spark.sql.warehouse.dir";
  private static final String SCRATCH = "spark-ragged-" + UUID.randomUUID();

  private @Nullable SparkSession spark;

  static boolean isInCluster() {
    return "cluster".equals(System.getProperty("spark.submit.deployMode"));
  }

  /** Tells whether the session's own catalog and its tables' files end with the job. */
  static boolean forgetsTables(SparkSession spark) {
    return spark.conf().get(WAREHOUSE).endsWith(SCRATCH);
  }

  SparkSession start(SparkStarter.Needs needs) {
    boolean verbose = needs.verbose();
    // In a cluster the driver's log is all that is left of a run, and nobody watches it scroll.
    if (!verbose && !isInCluster()) {
      Logs.quietUnlessConfigured();
    }
    SparkConf settings =
        new SparkConf()
            .setIfMissing("spark.master", "local[*]")
            .setIfMissing("spark.app.name", "spark-ragged")
            .setIfMissing("spark.ui.showConsoleProgress", String.valueOf(!verbose && onTerminal()))
            // Spark's default, INT96, is deprecated, and other readers lose its time zone.
            .setIfMissing("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
    if (settings.get("spark.master").matches("local(\\[.*)?")) {
      // The executor is this process: ending it for lack of memory would skip the last line.
      settings.setIfMissing("spark.executor.killOnFatalError.depth", "0");
    }
    // The job then sees the tables that spark-sql and pyspark see.
    if (needs.catalog()
        && Driver.class.getResource("/org/apache/hadoop/hive/conf/HiveConf.class") != null) {
      settings.setIfMissing(CATALOG, "hive");
    }
    if (settings.get(CATALOG, "in-memory").equals("in-memory")) {
      settings.setIfMissing(WAREHOUSE, scratchWarehouse());
    }
    String plugins = settings.get("spark.plugins", "");
    settings.set(
        "spark.plugins", (plugins.isBlank() ? "" : plugins + ",") + FileNotes.class.getName());
    KryoTypes.registerIn(settings);
    spark = SparkSession.builder().config(settings).getOrCreate();
    return spark;
  }

  @Override
  public void close() {
    if (spark != null) {
      spark.stop();
      if (!isInCluster()) {
        // Spark's shutdown hooks would log after the job's last line.
        Logs.silence();
      }
    }
  }

  /** Spark creates a folder for tables even if there are none, by default in the working one. */
  private static String scratchWarehouse() {
    File folder = new File(System.getProperty("java.io.tmpdir"), SCRATCH);
    folder.deleteOnExit();
    return "file:" + folder.getAbsolutePath();
  }

  /**
   * The bar goes to standard error, about which only Linux tells; elsewhere the console decides.
   */
  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal needs Java 22.
  private static boolean onTerminal() {
    try {
      String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
      return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
    } catch (IOException notLinux) {
      return System.console() != null;
    }
  }
}
