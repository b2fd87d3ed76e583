package io.sparkragged.formats.internal.parquet.read;

import io.sparkragged.bridge.internal.Shared;
import java.io.Serializable;
import java.util.HashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * A scan's Hadoop settings. They travel as a map, which serializes many times faster than a
 * Configuration, and a task builds that once, since it takes as long as reading a small file.
 */
public final class SharedConfiguration implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Shared<HashMap<String, String>> properties;
  private transient @Nullable Configuration built;

  public SharedConfiguration(SparkSession spark, Configuration hadoop) {
    HashMap<String, String> all = new HashMap<>();
    hadoop.forEach(entry -> all.put(entry.getKey(), entry.getValue()));
    properties = new Shared<>(spark, all);
  }

  /** A caller that changes a setting must copy the result first. */
  public Configuration value() {
    if (built == null) {
      built = new Configuration(false);
      properties.value().forEach(built::set);
    }
    return built;
  }
}
