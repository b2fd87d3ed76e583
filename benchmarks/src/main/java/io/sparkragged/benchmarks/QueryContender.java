package io.sparkragged.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** A query, written to Spark's {@code noop} sink. */
record QueryContender(String tool, String spelling, Dataset<Row> query, Supplier<String> digester)
    implements Contender {
  /** Selects an expression, and the columns that the shape passes through. */
  static QueryContender selecting(String tool, String expression, Dataset<Row> input, Shape shape) {
    List<String> columns = new ArrayList<>(List.of("id", expression + " AS result"));
    columns.addAll(shape.passedThrough());
    Dataset<Row> table = input.selectExpr(columns.toArray(String[]::new));
    return new QueryContender(
        tool,
        expression,
        table.drop("id"),
        () -> shape == Shape.NULLS ? Digests.withNulls(table) : Digests.of(table));
  }

  @Override
  public String digest() {
    return digester.get();
  }

  @Override
  public double time() {
    return Contender.millisecondsOf(() -> query.write().format("noop").mode("overwrite").save());
  }
}
