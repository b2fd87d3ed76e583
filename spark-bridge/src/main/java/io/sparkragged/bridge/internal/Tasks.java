package io.sparkragged.bridge.internal;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.SparkSession;

/**
 * Runs a function in Spark's tasks. Its arguments and results travel by Java serialization whatever
 * spark.serializer says, because Kryo cannot rebuild a record.
 */
public final class Tasks {
  private Tasks() {}

  public static <T> JavaRDD<T> spread(SparkSession spark, List<T> items) {
    List<T> captured = new ArrayList<>(items);
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    int tasks = Math.max(1, Math.min(items.size(), 4 * context.defaultParallelism()));
    return context
        .parallelize(IntStream.range(0, items.size()).boxed().toList(), tasks)
        .map(index -> captured.get(index));
  }

  public static <T, R> List<R> collect(JavaRDD<T> items, Function<T, R> function, Class<R> type) {
    return items.map(item -> pack(function.call(item))).collect().stream()
        .map(bytes -> type.cast(unpack(bytes)))
        .toList();
  }

  private static byte[] pack(Object result) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream objects = new ObjectOutputStream(bytes)) {
      objects.writeObject(result);
    }
    return bytes.toByteArray();
  }

  private static Object unpack(byte[] bytes) {
    try (ObjectInputStream objects = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      return objects.readObject();
    } catch (IOException | ClassNotFoundException failure) {
      throw new IllegalStateException(failure);
    }
  }
}
