package io.sparkragged.benchmarks;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * One result to compute from {@link Lists}.
 *
 * @param call the library's way
 * @param builtIn every promising way with Spark's own functions; the report takes the fastest
 */
record Workload(String name, String call, List<String> builtIn) {
  static final List<Workload> ALL =
      List.of(
          new Workload(
              "reverse",
              "reverse_sequence(items, length)",
              List.of(
                  "concat(reverse(slice(items, 1, length)), slice(items, length + 1, size(items)))",
                  "transform(items, (x, i) -> if(i < length, items[length - 1 - i], x))")),
          new Workload(
              "fill",
              "fill_empty_rows(items, 0)",
              List.of(
                  "if(size(items) > 0, items, array(0L))",
                  "coalesce(nullif(items, array()), array(0L))")),
          new Workload(
              "tile",
              "lengths_tile(items, counts)",
              List.of(
                  "flatten(zip_with(items, counts, (x, n) -> array_repeat(x, n)))",
                  "flatten(transform(items, (x, i) -> array_repeat(x, counts[i])))")));

  /** The library comes first. */
  List<Contender> contenders(Dataset<Row> input) {
    List<Contender> contenders = new ArrayList<>();
    contenders.add(new SqlContender(Contender.LIBRARY, call, input));
    builtIn.forEach(sql -> contenders.add(new SqlContender(Contender.BUILT_IN, sql, input)));
    return contenders;
  }
}
