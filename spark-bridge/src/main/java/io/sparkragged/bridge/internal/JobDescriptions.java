package io.sparkragged.bridge.internal;

import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;

/** Names the jobs of an operation in Spark's UI and in a notebook's progress bars. */
public final class JobDescriptions {
  private static final String PROPERTY = "spark.job.description";

  private JobDescriptions() {}

  /** Runs the work under a description that starts with the name, and goes on with the user's. */
  public static <T> T during(SparkSession spark, String name, Supplier<T> work) {
    SparkContext context = spark.sparkContext();
    String before = context.getLocalProperty(PROPERTY);
    // Spark Connect describes a job by the text of its request.
    boolean isUsers = before != null && !before.isBlank() && !before.startsWith("Spark Connect");
    context.setJobDescription(isUsers ? name + " (" + before + ")" : name);
    try {
      return work.get();
    } finally {
      context.setJobDescription(before);
    }
  }
}
