package io.sparkragged.testkit;

import com.holdenkarau.spark.testing.JavaDataFrameSuiteBase;
import com.holdenkarau.spark.testing.SharedJavaSparkContext;
import com.holdenkarau.spark.testing.SparkSessionProvider;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/** The JVM's one SparkContext, started and stopped by spark-testing-base. */
final class SharedContext implements AutoCloseable {
  private final Suite suite = new Suite();

  /** Starts the context if there is none, or if a test has stopped it. */
  synchronized SparkSession newSession() {
    JvmFlags.check();
    if (suite.sc() != null && suite.sc().isStopped()) {
      SharedJavaSparkContext.runAfterClass();
    }
    suite.runBefore();
    return SparkSessionProvider.sparkSession().newSession();
  }

  @Override
  public synchronized void close() {
    SharedJavaSparkContext.runAfterClass();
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
