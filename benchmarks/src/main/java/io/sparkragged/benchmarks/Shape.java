package io.sparkragged.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The inputs: {@link Lists}, and variations that each change one thing about them. */
enum Shape {
  STANDARD("lists", 110, Long.BYTES, "0L", "items"),
  SHORT("lists of 5", 10, Long.BYTES, "0L", "items"),
  LONG("lists of 2000", 4443, Long.BYTES, "0L", "items"),
  FLOATS("floats", 110, Float.BYTES, "0F", "CAST(items AS array<float>)"),
  STRINGS("strings", 110, Long.BYTES, "''", "CAST(items AS array<string>)"),
  SLICES(
      "slices",
      110,
      Gradients.WIDTH * Float.BYTES,
      "array_repeat(0F, " + Gradients.WIDTH + ")",
      "transform(items, x -> random_slice(x))"),
  NULLS(
      "nulls",
      110,
      Long.BYTES,
      "0L",
      "if(id % 10 = 0, NULL, transform(items, x -> if(x % 10 = 0, NULL, x)))"),
  PASS_THROUGH("pass-through", 110, Long.BYTES, "0L", "items"),
  FEW_NUMBERS("few distinct numbers", 110, Long.BYTES, "0L", "transform(items, x -> x % 100)"),
  FEW_STRINGS(
      "few distinct strings",
      110,
      Long.BYTES,
      "''",
      "transform(items, x -> concat('tag-', x % 100))");

  private static final Map<String, String> EXTRA_COLUMNS =
      new TreeMap<>(
          Map.of(
              "account", "xxhash64(id)",
              "score", "hash(id) / 1000D",
              "name", "concat('user-', id)",
              "day", "date_from_unix_date(pmod(hash(id), 20000))",
              "position", "array(float(id % 90), float(id % 180))"));

  final String label;

  /** The element with which an empty row is filled, as SQL. */
  final String zero;

  private final int longest;
  private final int elementBytes;
  private final String items;

  Shape(String label, int longest, int elementBytes, String zero, String items) {
    this.label = label;
    this.longest = longest;
    this.elementBytes = elementBytes;
    this.zero = zero;
    this.items = items;
  }

  /** The columns that a query hands on beside its result. */
  List<String> passedThrough() {
    return this == PASS_THROUGH ? List.copyOf(EXTRA_COLUMNS.keySet()) : List.of();
  }

  /** The rows that hold about as many bytes as so many of the standard shape. */
  long rowsLike(long standardRows) {
    return Math.max(1, standardRows * STANDARD.weight() / weight());
  }

  private long weight() {
    return (longest + 1L) * elementBytes;
  }

  Dataset<Row> generate(SparkSession spark, long rows) {
    Gradients.registerRandomSlice(spark);
    List<String> columns = new ArrayList<>(List.of("id", items + " AS items", "length", "counts"));
    passedThrough().forEach(name -> columns.add(EXTRA_COLUMNS.get(name) + " AS " + name));
    return Lists.generate(spark, rows, longest).selectExpr(columns.toArray(String[]::new));
  }
}
