package io.sparkragged.internal.job;

import java.io.PrintStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;

/** What a job runs with. Results go to {@code out}, and remarks to {@code err}. */
record JobContext(SparkSession spark, Configuration hadoop, PrintStream out, PrintStream err) {
  JobContext(SparkSession spark, PrintStream out, PrintStream err) {
    this(spark, spark.sessionState().newHadoopConf(), out, err);
  }
}
