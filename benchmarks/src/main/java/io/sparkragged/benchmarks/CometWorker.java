package io.sparkragged.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Built-in SQL under Comet, as a {@link Worker}, so that the plugin touches no other contender. */
public final class CometWorker {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Map<String, Contender> spellings = new LinkedHashMap<>();
  private final SparkSession spark =
      SparkLevel.localSpark(Integer.parseInt(Objects.requireNonNull(System.getenv(Worker.THREADS))))
          .config("spark.plugins", "org.apache.spark.CometPlugin")
          .config(
              "spark.shuffle.manager",
              "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager")
          .config("spark.memory.offHeap.enabled", true)
          .config("spark.memory.offHeap.size", "2g")
          .getOrCreate();

  private CometWorker() {}

  public static void main(String[] arguments) throws IOException {
    PrintStream answers = System.out;
    System.setOut(System.err);
    CometWorker worker = new CometWorker();
    BufferedReader requests =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      JsonNode request = JSON.readTree(line);
      answers.println(
          JSON.writeValueAsString(worker.answer(request.get(0).asText(), request.get(1))));
    }
    worker.spark.stop();
  }

  private Object answer(String action, JsonNode argument) {
    return switch (action) {
      case "version" -> spark.conf().get("spark.comet.version", "of unknown version");
      case "open" -> open(argument.get("workload").asText(), argument.get("input").asText());
      case "digest" -> Objects.requireNonNull(spellings.get(argument.asText())).digest();
      default -> Objects.requireNonNull(spellings.get(argument.asText())).time();
    };
  }

  private Set<String> open(String workload, String folder) {
    spellings.clear();
    Dataset<Row> input = spark.read().parquet(folder);
    for (String sql : Workload.valueOf(workload.toUpperCase(Locale.ROOT)).builtIn(Shape.STANDARD)) {
      QueryContender contender = QueryContender.selecting("Comet", sql, input, Shape.STANDARD);
      String plan = contender.query().queryExecution().executedPlan().toString();
      System.err.println(plan);
      if (!plan.contains("Comet")) {
        throw new IllegalStateException("Comet runs no part of " + sql);
      }
      spellings.put(plan.contains("CometProject") ? sql : sql + " -- left to Spark", contender);
    }
    return spellings.keySet();
  }
}
