package io.sparkragged.internal.job;

import org.apache.spark.sql.SparkSession;

/** Supplies Spark once a call has been parsed, so that help and typing errors need not wait. */
@FunctionalInterface
public interface SparkStarter {
  SparkSession start(boolean verbose);
}
