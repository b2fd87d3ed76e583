package io.sparkragged.internal.job;

import org.apache.spark.sql.SparkSession;

/** Supplies Spark once a call has been parsed, so that help and typing errors need not wait. */
@FunctionalInterface
public interface SparkStarter {
  /** What a call asks of Spark: its log, and a catalog that outlives the job. */
  record Needs(boolean verbose, boolean catalog) {}

  SparkSession start(Needs needs);
}
