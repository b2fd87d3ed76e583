package io.sparkragged.differential;

import io.sparkragged.bridge.internal.Settings;
import io.sparkragged.kernels.testing.Generator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.types.StructType;

/** Runs a case's queries in one way, in a session of its own. */
record Engine(Engine.Mode mode, SparkSession spark) {
  enum Mode {
    BATCHES_FROM_PARQUET,
    BATCHES_FROM_ROWS,
    ROW_AT_A_TIME,
    INTERPRETED
  }

  private static final String FALLBACK = "spark.sql.codegen.fallback";

  static Engine of(Mode mode, SparkSession parent) {
    SparkSession spark = parent.newSession();
    boolean interprets = mode == Mode.INTERPRETED;
    spark.conf().set("spark.sql.codegen.factoryMode", interprets ? "NO_CODEGEN" : "CODEGEN_ONLY");
    spark.conf().set("spark.sql.codegen.wholeStage", !interprets);
    // With many fields, Spark would give up on column vectors and on whole-stage code.
    spark.conf().set("spark.sql.codegen.maxFields", "10000");
    spark.conf().set("spark.sql.datetime.java8API.enabled", true);
    spark.conf().set("spark.sql.shuffle.partitions", "2");
    // Otherwise the optimizer would evaluate a query on literal rows.
    spark
        .conf()
        .set(
            "spark.sql.optimizer.excludedRules",
            "org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation");
    return new Engine(mode, spark);
  }

  /** Returns a report of each query that went wrong. {@code folder} has the table, if it fits. */
  List<String> check(Case given, Optional<String> folder) {
    SparkSession.setActiveSession(spark);
    Generator random = new Generator(given.seed() ^ mode.name().hashCode());
    List<String> reports = new ArrayList<>();
    // Each query runs with and without ANSI mode, on two paths each.
    boolean ansi =
        (given.seed() % 2 == 0) == (mode == Mode.BATCHES_FROM_ROWS || mode == Mode.INTERPRETED);
    for (Query query : given.queries()) {
      ansi = !ansi;
      Map<String, Object> settings = drawSettings(random, ansi);
      settings.put(Settings.MAX_ROW_ELEMENTS, given.maxRowElements());
      settings.forEach((key, value) -> spark.conf().set(key, value.toString()));
      boolean scans =
          mode == Mode.BATCHES_FROM_PARQUET || (mode != Mode.BATCHES_FROM_ROWS && random.oneIn(2));
      String view =
          new Views(spark, random, given.columns())
              .create(given.columns().readBy(query.sql()), folder.filter(any -> scans));
      run(query, new Verdict(query, given.columns()))
          .map(
              fault ->
                  "Seed %d, %s, %s%nt is %s%n%s%n%s"
                      .formatted(given.seed(), mode, settings, view, fault, query.sql()))
          .ifPresent(reports::add);
    }
    return reports;
  }

  private Map<String, Object> drawSettings(Generator random, boolean ansi) {
    Map<String, Object> settings = new LinkedHashMap<>();
    settings.put("spark.sql.ansi.enabled", ansi);
    settings.put("spark.sql.adaptive.enabled", random.oneIn(4));
    settings.put("spark.sql.parquet.columnarReaderBatchSize", random.oneOf(7, 64, 256));
    settings.put("spark.sql.columnVector.offheap.enabled", random.oneIn(5));
    settings.put(
        Settings.VECTORIZED,
        mode == Mode.INTERPRETED ? random.oneIn(3) : mode != Mode.ROW_AT_A_TIME);
    settings.put(Settings.BATCH_ROWS, random.oneOf(1, 3, 8, 63, 64, 1024, 1024));
    settings.put(Settings.BATCH_BYTES, random.oneOf("1", "700", "20k", "8m", "8m"));
    settings.put(Settings.MAX_AGGREGATE_BYTES, random.oneOf("2k", "1g"));
    return settings;
  }

  /** Falling back would hide generated code that is wrong, so only that which is too long may. */
  private Optional<String> run(Query query, Verdict verdict) {
    for (boolean fallsBack = false; ; fallsBack = true) {
      spark.conf().set(FALLBACK, fallsBack);
      StructType schema;
      List<List<Object>> rows;
      try {
        Dataset<Row> result = spark.sql(query.sql());
        schema = result.schema();
        rows = collect(result);
      } catch (Exception e) {
        if (!fallsBack && Verdict.trace(e).contains("grows beyond 64 KB")) {
          continue;
        }
        return verdict.onError(e);
      }
      return verdict.onResult(schema, rows);
    }
  }

  /** {@code collectAsList} would spend longer on compiling a decoder than the query takes. */
  private static List<List<Object>> collect(Dataset<Row> result) {
    QueryExecution execution = result.queryExecution();
    InternalRow[] rows =
        SQLExecution.withSQLConfPropagated(
            execution.sparkSession(), () -> execution.executedPlan().executeCollect());
    return Arrays.stream(rows)
        .map(row -> (Row) CatalystTypeConverters.convertToScala(row, result.schema()))
        .map(row -> PlainValues.fields(row, result.schema()))
        .toList();
  }
}
