package io.sparkragged.support;

import static io.sparkragged.testkit.DataFrameAssert.assertThatDataFrame;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.testkit.DataFrameAssert;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/** Rows with an {@code id} column, offered as the view {@code t} on each {@link ExecutionPath}. */
public final class Table {
  /** Spark deletes this folder when the JVM ends. */
  private static final Path FILES =
      Utils.createTempDir(System.getProperty("java.io.tmpdir"), "tables").toPath();

  /**
   * The folder of each table that was given as text, by that text and the session's settings. Many
   * tests start from the same table.
   */
  private static final Map<List<Object>, String> WRITTEN = new ConcurrentHashMap<>();

  private final SparkSession spark;
  private final Dataset<Row> source;
  private final Map<ExecutionPath, Dataset<Row>> views = new EnumMap<>(ExecutionPath.class);

  private Table(Dataset<Row> source, @Nullable String folder) {
    this.spark = source.sparkSession();
    this.source = source;
    Dataset<Row> shuffled = source.repartition(2);
    views.put(ExecutionPath.SHUFFLED_ROWS, shuffled);
    views.put(ExecutionPath.ROW_AT_A_TIME, shuffled);
    if (folder != null) {
      Dataset<Row> scan = spark.read().schema(source.schema()).parquet(folder);
      views.put(ExecutionPath.PARQUET_SCAN, scan);
      views.put(ExecutionPath.ROW_AT_A_TIME, scan);
    }
    // With one partition, ORDER BY needs no job to sample its input.
    spark.conf().set("spark.sql.shuffle.partitions", "1");
    // Otherwise a filter on literal rows runs in the optimizer, and never reaches a task.
    spark
        .conf()
        .set(
            "spark.sql.optimizer.excludedRules",
            "org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation");
  }

  public static Table of(Dataset<Row> rows) {
    return new Table(rows, write(rows));
  }

  /**
   * Makes a table from SQL text and numbers its rows, as in {@code of(spark, "a array<int>, n int",
   * "array(1, 2), 2", "NULL, 0")}.
   */
  public static Table of(SparkSession spark, String schema, String... rows) {
    StructField[] fields = StructType.fromDDL(schema).fields();
    String columns =
        IntStream.range(0, fields.length)
            .mapToObj(
                i ->
                    "CAST(col%d AS %s) AS %s"
                        .formatted(i + 2, fields[i].dataType().sql(), fields[i].name()))
            .collect(Collectors.joining(", "));
    String values =
        IntStream.range(0, rows.length)
            .mapToObj(id -> "(%d, %s)".formatted(id, rows[id]))
            .collect(Collectors.joining(", "));
    String query = "SELECT col1 AS id, %s FROM VALUES %s".formatted(columns, values);
    Dataset<Row> source = spark.sql(query);
    List<Object> key = List.of(query, spark.conf().getAll());
    return new Table(source, WRITTEN.computeIfAbsent(key, unused -> write(source)));
  }

  /** For types that Parquet cannot hold. */
  public static Table withoutScan(Dataset<Row> rows) {
    return new Table(rows, null);
  }

  /** Makes the session's later queries on {@code t} take this path. */
  public void use(ExecutionPath path) {
    spark.conf().set("spark.ragged.vectorized", path.isVectorized());
    views.get(path).createOrReplaceTempView("t");
  }

  public void onEveryPath(Consumer<ExecutionPath> check) {
    for (ExecutionPath path : views.keySet()) {
      use(path);
      check.accept(path);
    }
  }

  /** Checks a select list's rows, in the order of {@code id} and as {@link Results} spells them. */
  public void assertGives(String selectList, String... expected) {
    onEveryPath(
        path ->
            assertThat(Results.byFirstColumn(spark.sql(withId(selectList))))
                .as("%s on %s", selectList, path)
                .containsExactly(expected));
  }

  public void assertQueryGives(String query, String... expected) {
    onEveryPath(
        path ->
            assertThat(Results.of(spark.sql(query)))
                .as("%s on %s", query, path)
                .containsExactly(expected));
  }

  /** Checks values and types against a select list that uses only Spark's own functions. */
  public void assertSameAs(String selectList, String builtIn) {
    compare(withId(selectList), withId(builtIn), DataFrameAssert::inAnyOrder);
  }

  public void assertQuerySameAs(String query, String builtIn) {
    compare(query, builtIn, UnaryOperator.identity());
  }

  private void compare(String query, String builtIn, UnaryOperator<DataFrameAssert> order) {
    source.createOrReplaceTempView("t");
    Dataset<Row> reference = spark.sql(builtIn);
    Dataset<Row> expected = spark.createDataFrame(reference.collectAsList(), reference.schema());
    onEveryPath(
        path ->
            order
                .apply(assertThatDataFrame(spark.sql(query)))
                .describedAs(query + " on " + path)
                .ignoringColumnNames()
                .isEqualTo(expected));
  }

  /** Checks that a select list fails with a message that holds every word. */
  public void assertFails(String selectList, String... words) {
    onEveryPath(
        path ->
            Failures.assertFails(
                selectList + " on " + path,
                () -> spark.sql(withId(selectList)).collectAsList(),
                List.of(words)));
  }

  /** With their ids the rows need no ORDER BY, which would cost each query another stage. */
  private static String withId(String selectList) {
    return "SELECT id, " + selectList + " FROM t";
  }

  private static String write(Dataset<Row> rows) {
    try {
      String folder = Files.createTempDirectory(FILES, "table").toString();
      rows.coalesce(1).write().mode("append").parquet(folder);
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
