package io.sparkragged.differential;

import io.sparkragged.kernels.testing.Generator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Offers a case's table as the view {@code t}, from any source and through any operator. */
record Views(SparkSession spark, Generator random, Columns columns) {
  /** Scans {@code folder} if there is one, and returns a description of the view. */
  String create(List<Term> read, Optional<String> folder) {
    boolean isRdd = random.oneIn(2);
    Dataset<Row> source =
        folder
            .map(path -> spark.read().schema(Columns.schema(read)).parquet(path))
            .orElseGet(() -> rows(read, isRdd));
    source.createOrReplaceTempView("source");
    String view = sameRows(read.stream().skip(1).map(Term::sql).toList());
    spark.sql(view).createOrReplaceTempView("t");
    return view + ", from " + (folder.isPresent() ? "Parquet" : isRdd ? "an RDD" : "local rows");
  }

  private Dataset<Row> rows(List<Term> read, boolean isRdd) {
    Dataset<Row> local = columns.toFrame(spark, read);
    return isRdd ? local.localCheckpoint() : local;
  }

  /** The optimizer moves calls and their guards into and through each of these operators. */
  private String sameRows(List<String> names) {
    return switch (random.between(0, 9)) {
      case 0 -> "SELECT /*+ REPARTITION(2) */ * FROM source";
      case 1 -> "SELECT * FROM source WHERE id < 5 UNION ALL SELECT * FROM source WHERE id >= 5";
      case 2 ->
          select(names, name -> "first(" + name + ") AS " + name) + " FROM source GROUP BY id";
      case 3 ->
          select(names, name -> random.oneOf("one.", "two.") + name)
              + " FROM source one JOIN source two USING (id)";
      default -> "SELECT * FROM source";
    };
  }

  private static String select(List<String> names, UnaryOperator<String> field) {
    return "SELECT id"
        + names.stream().map(name -> ", " + field.apply(name)).collect(Collectors.joining());
  }
}
