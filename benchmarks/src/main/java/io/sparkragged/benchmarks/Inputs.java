package io.sparkragged.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Generated data, kept as Parquet between runs. Each method gives a folder. */
record Inputs(SparkSession spark) {
  static final int FILES = 4;
  static final Path CACHE = Path.of("benchmarks", "target", "data");

  private static final String ONE_IN_10_000 = "id % 10000 = 5000";
  private static final String SMALL_ROW_GROUP = Integer.toString(8 << 20);

  /** About as many bytes of {@code shape} as {@code standardRows} standard lists have. */
  String lists(Shape shape, long standardRows) {
    long rows = shape.rowsLike(standardRows);
    return cached(
        shape.label.replace(' ', '-') + "-" + rows, () -> shape.generate(spark, rows).write());
  }

  /** Spark's reader holds a whole row group, so memory compares only where those are alike. */
  String listsInSmallRowGroups(long rows) {
    return cached(
        "small-row-groups-" + rows,
        () ->
            Shape.STANDARD
                .generate(spark, rows)
                .write()
                .option("parquet.block.size", SMALL_ROW_GROUP));
  }

  /** The standard lists, and a few more rows whose length is past the end of their list. */
  String listsWithBadLengths(long rows) {
    return cached(
        "bad-lengths-" + rows,
        () ->
            Shape.STANDARD
                .generate(spark, rows)
                .selectExpr(
                    "id",
                    "items",
                    "explode(if(%s, array(length, size(items) + 1), array(length))) AS length"
                        .formatted(ONE_IN_10_000),
                    "counts")
                .write());
  }

  /** The standard lists as one file of JSON lines, perhaps with a few more that are cut short. */
  String jsonLines(long rows, boolean withBrokenLines) {
    Path folder = CACHE.resolve((withBrokenLines ? "broken-lines-" : "lines-") + rows);
    if (!Files.exists(folder.resolve("_SUCCESS"))) {
      Shape.STANDARD
          .generate(spark, rows)
          .selectExpr("id", "to_json(struct(*)) AS line")
          .selectExpr(
              "explode(if(%s AND %s, array(line, left(line, 30)), array(line)))"
                  .formatted(withBrokenLines, ONE_IN_10_000))
          .coalesce(1)
          .write()
          .mode("overwrite")
          .text(folder.toString());
    }
    return folder.toString();
  }

  String gradients(long rows) {
    return cached("normal-gradients-" + rows, () -> Gradients.generate(spark, rows).write());
  }

  /** A log in no order, in which no two times are equal and the key 0 has a share of the events. */
  String events(long rows, long keys, int hotPercent, boolean strings) {
    String key =
        "if(pmod(hash(id), 100) < %d, 0, pmod(xxhash64(id), %d))".formatted(hotPercent, keys);
    String item = "pmod(xxhash64(id, 2), 1000000)";
    return cached(
        "events-%d-%d-%d-%s".formatted(rows, keys, hotPercent, strings ? "strings" : "numbers"),
        () -> {
          spark.conf().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
          return spark
              .range(0, rows, 1, FILES)
              .selectExpr(
                  (strings ? "concat('user-', %s)".formatted(key) : key) + " AS id",
                  "timestamp_millis(1700000000000 + id * 2654435761 % 4294967296) AS time",
                  (strings ? "concat('item-', %s)".formatted(item) : item) + " AS item",
                  "float(pmod(xxhash64(id, 3), 100000) / 100) AS price")
              .write();
        });
  }

  /** Users with about 50 events each, as three lists or as one list of structs, in zstd. */
  String table(long rows, boolean structs) {
    String item = "pmod(xxhash64(id, i), 1000000)";
    String price = "float(pmod(xxhash64(id, i, 1), 10000) / 100)";
    String time = "timestamp_seconds(1700000000 + i * 86400 + pmod(xxhash64(id, i, 2), 86400))";
    String each = "transform(slice(sequence(0, n), 1, n), i -> %s) AS %s";
    String lists =
        structs
            ? each.formatted(
                "struct(%s AS item, %s AS price, %s AS ts)".formatted(item, price, time), "events")
            : String.join(
                ", ",
                each.formatted(item, "items"),
                each.formatted(price, "prices"),
                each.formatted(time, "times"));
    String query =
        """
        SELECT id, concat('country ', pmod(hash(id, 1), 40)) AS country,
          pmod(hash(id, 2), 1000) / 1000 AS score, timestamp_seconds(1700000000 + id) AS seen,
          pmod(hash(id, 3), n + 1) AS length, %s
        FROM (SELECT id, pmod(hash(id), 101) AS n FROM range(0, %d, 1, %d))
        """
            .formatted(lists, rows, FILES);
    return cached(
        (structs ? "table-of-structs-" : "table-") + rows,
        "zstd",
        () -> {
          spark.conf().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
          return spark.sql(query).write();
        });
  }

  static String cached(String name, Supplier<DataFrameWriter<Row>> writer) {
    return cached(name, "snappy", writer);
  }

  static String cached(String name, String codec, Supplier<DataFrameWriter<Row>> writer) {
    Path folder = CACHE.resolve(name);
    if (!Files.exists(folder.resolve("_SUCCESS"))) {
      writer.get().mode("overwrite").option("compression", codec).parquet(folder.toString());
    }
    return folder.toString();
  }
}
