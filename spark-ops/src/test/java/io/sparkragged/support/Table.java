package io.sparkragged.support;

import static io.sparkragged.testkit.DataFrameAssert.assertThatDataFrame;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.Utils;

/** Rows with an {@code id} column, offered as the view {@code t} on each {@link ExecutionPath}. */
public final class Table {
  /** Spark deletes this folder when the JVM ends. */
  private static final Path FILES =
      Utils.createTempDir(System.getProperty("java.io.tmpdir"), "tables").toPath();

  private final SparkSession spark;
  private final Dataset<Row> source;
  private final Map<ExecutionPath, Dataset<Row>> views = new EnumMap<>(ExecutionPath.class);

  private Table(Dataset<Row> source, boolean asParquet) {
    this.spark = source.sparkSession();
    this.source = source;
    Dataset<Row> shuffled = source.repartition(2);
    views.put(ExecutionPath.SHUFFLED_ROWS, shuffled);
    views.put(ExecutionPath.ROW_AT_A_TIME, shuffled);
    if (asParquet) {
      String folder = newFolder();
      source.coalesce(1).write().mode("append").parquet(folder);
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
    return new Table(rows, true);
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
    return of(spark.sql("SELECT col1 AS id, %s FROM VALUES %s".formatted(columns, values)));
  }

  /** For types that Parquet cannot hold. */
  public static Table withoutScan(Dataset<Row> rows) {
    return new Table(rows, false);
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
    assertQueryGives(inOrder(selectList), expected);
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
    assertQuerySameAs(inOrder(selectList), inOrder(builtIn));
  }

  public void assertQuerySameAs(String query, String builtIn) {
    source.createOrReplaceTempView("t");
    Dataset<Row> reference = spark.sql(builtIn);
    Dataset<Row> expected = spark.createDataFrame(reference.collectAsList(), reference.schema());
    onEveryPath(
        path ->
            assertThatDataFrame(spark.sql(query))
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
                () -> spark.sql(inOrder(selectList)).collectAsList(),
                List.of(words)));
  }

  private static String inOrder(String selectList) {
    return "SELECT " + selectList + " FROM t ORDER BY id";
  }

  private static String newFolder() {
    try {
      return Files.createTempDirectory(FILES, "table").toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
