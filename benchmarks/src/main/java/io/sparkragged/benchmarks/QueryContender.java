package io.sparkragged.benchmarks;

import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** A query, written to Spark's {@code noop} sink. */
record QueryContender(String tool, String spelling, Supplier<Dataset<Row>> query)
    implements Contender {
  @Override
  public String digest() {
    return query.get().selectExpr("count(*)", "sum(decimal(xxhash64(*) >> 32))").first().toString();
  }

  @Override
  public double time() {
    return Contender.millisecondsOf(
        () -> query.get().write().format("noop").mode("overwrite").save());
  }
}
