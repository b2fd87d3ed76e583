package io.sparkragged.benchmarks;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Digests of tables with the columns {@code id} and {@code result}, whatever the rows' order. */
final class Digests {
  private Digests() {}

  /** {@code benchmarks/peers/arrow_udf_peer.py} computes the same. */
  static String of(Dataset<Row> table) {
    return table
        // Keeps the result in a projection of its own, as it is in the timed query.
        .coalesce(Integer.MAX_VALUE)
        .selectExpr("concat(count(*), ' ', bit_xor(xxhash64(size(result), *)))")
        .first()
        .getString(0);
  }

  /** Also tells where the NULL entries are, which Spark's hash passes over. */
  static String withNulls(Dataset<Row> table) {
    return of(
        table
            .coalesce(Integer.MAX_VALUE)
            .selectExpr("*", "transform(result, x -> x IS NULL) AS nulls"));
  }
}
