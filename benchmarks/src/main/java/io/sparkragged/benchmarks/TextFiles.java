package io.sparkragged.benchmarks;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.from_json;
import static org.apache.spark.sql.functions.lit;

import io.sparkragged.formats.internal.text.TextOptions;
import io.sparkragged.formats.internal.text.TextSource;
import io.sparkragged.formats.internal.text.csv.CsvInput;
import io.sparkragged.formats.internal.text.json.JsonInput;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Reads one text file as the jobs do, checks included, and with Spark's own reader. */
@Command(name = "text", description = "Times the jobs' reading of CSV and JSON against Spark's.")
final class TextFiles extends SparkLevel {
  private static final String LOG =
      """
      pmod(hash(id), 200000) + 0L AS user, pmod(xxhash64(id), 1000000) AS item,
      timestamp_seconds(1700000000 + id) AS time,
      array('view', 'click', 'add to cart', 'buy')[pmod(hash(id, 1), 4)] AS action,
      pmod(hash(id, 2), 100000) / 100 AS price""";

  private static final String REVIEWS =
      """
      xxhash64(id) AS user, date_add(DATE '2020-01-01', pmod(hash(id), 1500)) AS day,
      concat('Bought no. ', id, ', and ', repeat('it works well, ', pmod(hash(id, 1), 20)),
        if(id % 5 = 0, 'a "très bon" buy', 'thanks')) AS review""";

  private static final String LISTS =
      "id AS user, transform(sequence(0, pmod(hash(id), 100)), i -> pmod(xxhash64(id, i), 1000000)) AS items";

  private static final String FEATURES =
      IntStream.range(0, 10)
          .mapToObj(
              i ->
                  ("pmod(hash(id, N), 5000) + 0L AS countN, pmod(hash(N, id), 99999) / 1000 AS scoreN,"
                          + " concat('c', hex(hash(id % 999, N))) AS labelN")
                      .replace("N", "" + i))
          .collect(Collectors.joining(", "));

  @Option(names = "--lines", description = "Lines of the log. The other files have fewer.")
  long lines = 5_000_000;

  /** A file, how its times are written, and the columns that are read: all, if none are named. */
  private record Table(
      String name, String format, long lines, String columns, String times, List<String> used) {
    boolean isIso() {
      return times.startsWith("yyyy");
    }
  }

  TextFiles() {
    // The check of the results has already run each reader once.
    warmUpRounds = 0;
  }

  @Override
  String setting() {
    return "%,d lines, Spark %s"
        .formatted(lines, org.apache.spark.package$.MODULE$.SPARK_VERSION());
  }

  @Override
  void measureAll(SparkSession spark, Peers peers) {
    spark.conf().set("spark.sql.session.timeZone", "UTC");
    String iso = "yyyy-MM-dd HH:mm:ss";
    List<String> all = List.of();
    for (Table table :
        List.of(
            new Table("log", "csv", lines, LOG, iso, all),
            new Table("day first", "csv", lines / 5, LOG, "dd/MM/yyyy HH:mm:ss", all),
            new Table("quoted text", "csv", lines / 5, REVIEWS, iso, all),
            new Table("lists", "csv", lines / 10, LISTS, iso, all),
            new Table("wide", "csv", lines / 5, FEATURES, iso, all),
            new Table("wide, 2 used", "csv", lines / 5, FEATURES, iso, List.of("count3", "label7")),
            new Table("log", "json", lines / 5, LOG, iso, all))) {
      measure(table.format + ", " + table.name, () -> contenders(spark, table));
    }
  }

  private static List<Contender> contenders(SparkSession spark, Table table) {
    Dataset<Row> rows = spark.sql("SELECT %s FROM range(%d)".formatted(table.columns, table.lines));
    StructType schema = StructType.fromDDL(rows.schema().toDDL().replace(" NOT NULL", ""));
    String path = written(rows, table);
    List<Reading> readings = new ArrayList<>();
    StructType used =
        new StructType(
            Arrays.stream(schema.fields())
                .filter(field -> table.used.isEmpty() || table.used.contains(field.name()))
                .toArray(StructField[]::new));
    readings.add(
        new Reading(
            Contender.LIBRARY,
            "--schema",
            used,
            () -> ours(spark, table, path, Optional.of(schema))));
    readings.add(
        new Reading(
            Contender.LIBRARY + " inferring",
            "no schema",
            used,
            () -> ours(spark, table, path, Optional.empty())));
    readings.add(
        new Reading("Spark's reader", "schema", used, () -> sparks(spark, table, path, schema)));
    return List.copyOf(readings);
  }

  private static String written(Dataset<Row> rows, Table table) {
    String name = table.name.split(",", -1)[0].replace(' ', '-');
    Path folder = Inputs.CACHE.resolve("%s-%s-%d".formatted(table.format, name, table.lines));
    if (!Files.exists(folder.resolve("_SUCCESS"))) {
      rows.selectExpr(
              Arrays.stream(rows.schema().fields())
                  .map(
                      field ->
                          (isList(field) ? "to_json(%1$s) AS %1$s" : "%s").formatted(field.name()))
                  .toArray(String[]::new))
          .coalesce(1)
          .write()
          .mode("overwrite")
          .format(table.format)
          .options(Map.of("header", "true", "escape", "\"", "timestampFormat", table.times))
          .save(folder.toString());
    }
    return folder.toString();
  }

  private static Dataset<Row> ours(
      SparkSession spark, Table table, String path, Optional<StructType> schema) {
    TextOptions options =
        new TextOptions(table.isIso() ? Map.of() : Map.of("timestampFormat", table.times), false);
    TextSource source =
        new TextSource(spark, path, options, schema, remark -> {}, (name, value) -> {});
    return table.format.equals("csv") ? CsvInput.read(source, ",") : JsonInput.read(source);
  }

  /** Without a pattern Spark takes its fastest parser of times. Its CSV reader has no lists. */
  private static Dataset<Row> sparks(
      SparkSession spark, Table table, String path, StructType schema) {
    StructType asText = new StructType();
    List<Column> columns = new ArrayList<>();
    for (StructField field : schema.fields()) {
      asText = asText.add(field.name(), isList(field) ? DataTypes.StringType : field.dataType());
      Column cell = col(field.name());
      columns.add(isList(field) ? from_json(cell, field.dataType()).as(field.name()) : cell);
    }
    return spark
        .read()
        .format(table.format)
        .options(Map.of("header", "true", "escape", "\""))
        .options(table.isIso() ? Map.<String, String>of() : Map.of("timestampFormat", table.times))
        .schema(asText)
        .load(path)
        .select(columns.toArray(Column[]::new));
  }

  private static boolean isList(StructField field) {
    return field.dataType() instanceof ArrayType;
  }

  /** The time includes that of making the DataFrame, which is when the files are checked. */
  private record Reading(
      String tool, String spelling, StructType used, Supplier<Dataset<Row>> reader)
      implements Contender {
    @Override
    public String digest() {
      return Digests.of(rows().withColumn("result", array(lit(0))));
    }

    @Override
    public double time() {
      return Contender.millisecondsOf(() -> rows().write().format("noop").mode("overwrite").save());
    }

    private Dataset<Row> rows() {
      return reader
          .get()
          .select(
              Arrays.stream(used.fields())
                  .map(field -> col(field.name()).cast(field.dataType()))
                  .toArray(Column[]::new));
    }
  }
}
