package io.sparkragged.benchmarks;

import java.util.Locale;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Where a query's input comes from. */
enum Source {
  /** Column vectors from Spark's Parquet reader. */
  PARQUET,
  /** Rows held in memory, in the form that a shuffle or a join hands on. */
  ROWS;

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  Table open(SparkSession spark, Supplier<String> folder) {
    return new Table(spark, folder, this == ROWS);
  }

  /** An input that is generated and loaded only if a workload asks for it. */
  static final class Table implements AutoCloseable {
    private final SparkSession spark;
    private final Supplier<String> folder;
    private final boolean inMemory;
    private @Nullable Dataset<Row> rows;

    private Table(SparkSession spark, Supplier<String> folder, boolean inMemory) {
      this.spark = spark;
      this.folder = folder;
      this.inMemory = inMemory;
    }

    String folder() {
      return folder.get();
    }

    Dataset<Row> rows() {
      if (rows == null) {
        Dataset<Row> parquet = spark.read().parquet(folder());
        // cache() would store columns, and add the cost of making rows to every contender.
        rows = inMemory ? parquet.localCheckpoint() : parquet;
      }
      return rows;
    }

    @Override
    public void close() {
      JavaSparkContext.fromSparkContext(spark.sparkContext())
          .getPersistentRDDs()
          .values()
          .forEach(held -> held.unpersist(true));
    }
  }
}
