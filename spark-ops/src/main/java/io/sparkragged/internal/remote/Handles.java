package io.sparkragged.internal.remote;

import io.sparkragged.bridge.internal.NamedFrames;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * The results that a Spark Connect session keeps for its client, by the names that it gave them.
 */
final class Handles {
  /** The session's function holds the handles, and their DataFrames hold the session. */
  private static final Map<SparkSession, WeakReference<Handles>> OF_SESSION = new WeakHashMap<>();

  private final Map<String, Object> held = new ConcurrentHashMap<>();
  private final Map<String, SoftReference<Object>> spare = new ConcurrentHashMap<>();

  private Handles() {}

  @SuppressWarnings("unchecked")
  static synchronized Handles of(SparkSession spark) {
    Handles found = OF_SESSION.getOrDefault(spark, new WeakReference<>(null)).get();
    if (found != null) {
      return found;
    }
    Handles handles = new Handles();
    NamedFrames.serve(spark, "ragged_result", name -> (Dataset<Row>) handles.get(name));
    OF_SESSION.put(spark, new WeakReference<>(handles));
    return handles;
  }

  void put(String name, Object result) {
    held.put(name, result);
  }

  Object get(String name) {
    Object result =
        held.getOrDefault(name, spare.getOrDefault(name, new SoftReference<>(null)).get());
    if (result == null) {
      throw new IllegalStateException(
          "This session does not have a result of spark-ragged that the query uses. Use a result in the session that made it, and keep its DataFrame while you use a query that spark.sql made of it");
    }
    return result;
  }

  void drop(String name) {
    held.remove(name);
  }

  /**
   * Keeps a result while there is room. PySpark forgets a DataFrame that was an argument of {@code
   * spark.sql}, though the query still names it.
   */
  void release(String name) {
    spare.values().removeIf(reference -> reference.get() == null);
    Object result = held.get(name);
    if (result != null) {
      spare.put(name, new SoftReference<>(result));
      drop(name);
    }
  }
}
