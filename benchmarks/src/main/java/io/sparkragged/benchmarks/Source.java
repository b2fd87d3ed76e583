package io.sparkragged.benchmarks;

import java.util.Locale;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Where a query's input comes from. */
enum Source {
  /** Column vectors from Spark's Parquet reader. */
  PARQUET,
  /** Rows held in memory, in the form that a shuffle or a join hands on. */
  ROWS;

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  Dataset<Row> open(Dataset<Row> parquet) {
    // cache() would store columns, and add the cost of turning them into rows to every contender.
    return this == PARQUET ? parquet : parquet.localCheckpoint();
  }
}
