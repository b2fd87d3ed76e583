package io.sparkragged.plans;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * A plan with the columns {@code k}, {@code t}, {@code x} of {@code bigint} and {@code a} of {@code
 * array<bigint>}. All have these columns, so that any step can follow any other.
 *
 * @param text what to show of it in a report
 * @param frame makes it with this library's functions, or with Spark's alone
 */
record Relation(String text, Function<Boolean, Dataset<Row>> frame) {
  private static final AtomicInteger VIEWS = new AtomicInteger();

  /** The query calls its inputs {@code l} and {@code r}. */
  static Relation of(SparkSession spark, Twin query, Relation... inputs) {
    List<String> names = List.of("l", "r");
    StringBuilder text = new StringBuilder(query.ours());
    for (int i = 0; i < inputs.length; i++) {
      text.append("\n  ").append(names.get(i)).append(" = ");
      text.append(inputs[i].text().replace("\n", "\n    "));
    }
    return new Relation(
        text.toString(),
        usesLibrary -> {
          String sql = query.text(usesLibrary);
          for (int i = 0; i < inputs.length; i++) {
            String view = "input" + VIEWS.incrementAndGet();
            inputs[i].frame().apply(usesLibrary).createOrReplaceTempView(view);
            sql = sql.replaceAll("\\b" + names.get(i) + "\\b", view);
          }
          return spark.sql(sql).toDF("k", "t", "x", "a");
        });
  }
}
