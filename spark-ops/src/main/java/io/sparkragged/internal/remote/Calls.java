package io.sparkragged.internal.remote;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.sparkragged.EmbeddingTable;
import io.sparkragged.EventLog;
import io.sparkragged.EventWindow;
import io.sparkragged.IndexedSlices;
import io.sparkragged.SequencePacker;
import io.sparkragged.Vocabulary;
import io.sparkragged.bridge.internal.NamedFrames;
import io.sparkragged.bridge.internal.shim.Scala;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ClassUtils;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * Calls the public methods of the DataFrame operations as a request in JSON says. The Python
 * classes send the same requests through Py4J and through Spark Connect, so they hold no logic of
 * their own.
 *
 * <pre>
 * {"on": {"class": "EventLog"}, "method": "of", "arguments": [{"object": 0}, ["user"], ["time"]]}
 * </pre>
 *
 * <p>A target or an argument may be a call itself. The reply has a {@code value} or an {@code
 * error}, or else comes with an object.
 */
public final class Calls {
  private static final List<Class<?>> CLASSES =
      List.of(
          EventLog.class,
          EventWindow.class,
          SequencePacker.class,
          Vocabulary.class,
          IndexedSlices.class,
          EmbeddingTable.class);

  static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .build();

  private final List<?> objects;
  private final SparkSession spark;

  /** The JSON of a reply, and a result that JSON cannot hold. */
  public record Reply(String json, @Nullable Object object) {}

  private Calls(SparkSession spark, List<?> objects) {
    this.spark = spark;
    this.objects = objects;
  }

  /**
   * Takes the DataFrames, earlier results and long texts that the request refers to by position.
   */
  public static Reply call(SparkSession spark, String request, List<?> objects) throws IOException {
    Object result;
    try {
      result = new Calls(spark, objects).evaluate(JSON.readTree(request));
    } catch (Exception failure) {
      if (failure instanceof AnalysisException) {
        throw Scala.<RuntimeException>throwUnchecked(failure);
      }
      return new Reply(JSON.writeValueAsString(Map.of("error", CallError.of(failure))), null);
    }
    return result instanceof Dataset || (result != null && CLASSES.contains(result.getClass()))
        ? new Reply("{}", result)
        : new Reply(JSON.writeValueAsString(Collections.singletonMap("value", result)), null);
  }

  @SuppressWarnings("unchecked")
  private @Nullable Object evaluate(JsonNode node)
      throws IOException, ReflectiveOperationException {
    if (node.isArray()) {
      List<@Nullable Object> list = new ArrayList<>(node.size());
      for (JsonNode entry : node) {
        list.add(evaluate(entry));
      }
      return list;
    } else if (!node.isObject()) {
      return node.isNumber()
          ? node.numberValue()
          : node.isBoolean() ? node.booleanValue() : node.textValue();
    } else if (node.has("method")) {
      return invoke(
          Objects.requireNonNull(evaluate(node.get("on"))),
          node.get("method").asText(),
          (List<@Nullable Object>) Objects.requireNonNull(evaluate(node.get("arguments"))));
    }
    String kind = node.fieldNames().next();
    JsonNode content = node.get(kind);
    return switch (kind) {
      case "class" ->
          CLASSES.stream()
              .filter(type -> type.getSimpleName().equals(content.asText()))
              .findFirst()
              .orElseThrow(() -> unknown(content.asText()));
      case "object" -> objects.get(content.asInt());
      case "constants" ->
          NamedFrames.constants((Dataset<Row>) Objects.requireNonNull(evaluate(content)));
      case "decimal" -> new BigDecimal(content.asText());
      case "duration" -> Duration.parse(content.asText());
      case "session" -> spark;
      default -> throw unknown(kind);
    };
  }

  private static @Nullable Object invoke(
      Object target, String name, List<@Nullable Object> arguments)
      throws ReflectiveOperationException {
    Class<?> type = target instanceof Class<?> named ? named : target.getClass();
    Method method =
        Arrays.stream(type.getDeclaredMethods())
            .filter(
                candidate -> CLASSES.contains(type) && Modifier.isPublic(candidate.getModifiers()))
            .filter(candidate -> candidate.getName().equals(name) && takes(candidate, arguments))
            .findFirst()
            .orElseThrow(() -> unknown(type.getSimpleName() + "." + name + " with such arguments"));
    Class<?>[] types = method.getParameterTypes();
    @Nullable Object[] values = arguments.toArray();
    for (int i = 0; i < values.length; i++) {
      if (!types[i].isInstance(values[i])) {
        values[i] = JSON.convertValue(values[i], types[i]);
      }
    }
    try {
      return method.invoke(target, values);
    } catch (InvocationTargetException wrapped) {
      throw Scala.<RuntimeException>throwUnchecked(wrapped.getTargetException());
    }
  }

  private static boolean takes(Method method, List<@Nullable Object> arguments) {
    Class<?>[] types = method.getParameterTypes();
    return types.length == arguments.size()
        && IntStream.range(0, types.length).allMatch(i -> fits(arguments.get(i), types[i]));
  }

  private static boolean fits(@Nullable Object value, Class<?> type) {
    return ClassUtils.isAssignable(value == null ? null : value.getClass(), type)
        || (type.isEnum() && value instanceof String)
        || (type.isArray() && value instanceof List);
  }

  private static UnsupportedOperationException unknown(String what) {
    return new UnsupportedOperationException(
        "The spark-ragged jar has no " + what + "; use the Python package of the same version");
  }
}
