package io.sparkragged.benchmarks;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** A SQL expression, selected from the input into Spark's {@code noop} sink. */
record SqlContender(String tool, String spelling, Dataset<Row> input) implements Contender {
  @Override
  public String digest() {
    return input
        .selectExpr("id", spelling + " AS result")
        // Keeps the expression in a projection of its own, as it is in the timed query.
        .coalesce(Integer.MAX_VALUE)
        .selectExpr("count(*)", "bit_xor(xxhash64(id, size(result), result))")
        .first()
        .toString();
  }

  @Override
  public double time() {
    return Contender.millisecondsOf(
        () -> input.selectExpr(spelling).write().format("noop").mode("overwrite").save());
  }
}
