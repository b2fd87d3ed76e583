package io.sparkragged.testkit;

import com.holdenkarau.spark.testing.JavaDataFrameSuiteBase;
import com.holdenkarau.spark.testing.SharedJavaSparkContext;
import com.holdenkarau.spark.testing.SparkSessionProvider;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/** The JVM's one SparkContext, started and stopped by spark-testing-base. */
final class SharedContext implements AutoCloseable {
  /** Hadoop's settings for the servers of a cluster, which are most of its thousand defaults. */
  private static final String CLUSTER_SETTINGS =
      "^(yarn|ha|ipc|hadoop\\.(http|registry|security|ssl)"
          + "|mapreduce\\.(job|jobhistory|map|reduce|shuffle|task))\\.";

  private final Suite suite = new Suite();

  /** Starts the context if there is none, or if a test has stopped it. */
  synchronized SparkSession newSession() {
    JvmFlags.check();
    if (suite.sc() != null && suite.sc().isStopped()) {
      SharedJavaSparkContext.runAfterClass();
    }
    suite.runBefore();
    dropClusterDefaults(suite.sc().hadoopConfiguration());
    return SparkSessionProvider.sparkSession().newSession();
  }

  @Override
  public synchronized void close() {
    SharedJavaSparkContext.runAfterClass();
  }

  /** Each read and write sends its tasks the whole configuration, with two gzip streams a key. */
  private static void dropClusterDefaults(Configuration hadoop) {
    // The first JobConf makes Hadoop load all defaults again, so it has to come first.
    for (String key : new JobConf(hadoop).getValByRegex(CLUSTER_SETTINGS).keySet()) {
      String[] sources = hadoop.getPropertySources(key);
      if (sources != null && sources[sources.length - 1].endsWith("-default.xml")) {
        hadoop.unset(key);
      }
    }
  }

  private static final class Suite extends JavaDataFrameSuiteBase {
    private static final long serialVersionUID = 1L;

    @Override
    public SparkConf conf() {
      return super.conf()
          .setMaster("local[2]")
          .set("spark.driver.host", "127.0.0.1")
          .set("spark.ui.enabled", "false")
          .set("spark.ui.showConsoleProgress", "false")
          .set("spark.sql.shuffle.partitions", "3")
          .set("spark.sql.warehouse.dir", localWarehousePath());
    }

    @Override
    public boolean enableHiveSupport() {
      return false;
    }
  }
}
