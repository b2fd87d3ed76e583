package io.sparkragged.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Generated data, kept as snappy Parquet between runs. Each method gives a folder. */
record Inputs(SparkSession spark) {
  static final int FILES = 4;
  static final Path CACHE = Path.of("benchmarks", "target", "data");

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

  String gradients(long rows) {
    return cached("normal-gradients-" + rows, () -> Gradients.generate(spark, rows).write());
  }

  /** A log in no order, in which the key 0 has a quarter of the events. */
  String events(long rows, int perKey) {
    return cached(
        "events-" + rows,
        () ->
            spark
                .range(0, rows, 1, FILES)
                .selectExpr(
                    "if(pmod(hash(id), 4) = 0, 0, 1 + pmod(xxhash64(id), %d)) AS id"
                        .formatted(Math.max(1, rows * 3 / 4 / perKey)),
                    "timestamp_seconds(1700000000 + pmod(xxhash64(id, 1), 30000000)) AS time",
                    "pmod(xxhash64(id, 2), 1000000) AS item")
                .write());
  }

  private static String cached(String name, Supplier<DataFrameWriter<Row>> writer) {
    Path folder = CACHE.resolve(name);
    if (!Files.exists(folder.resolve("_SUCCESS"))) {
      writer.get().mode("overwrite").option("compression", "snappy").parquet(folder.toString());
    }
    return folder.toString();
  }
}
