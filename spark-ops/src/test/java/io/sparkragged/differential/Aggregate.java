package io.sparkragged.differential;

import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.types.DataType;

/** A call of an aggregate, with its result for any rows of the table. */
record Aggregate(String sql, DataType type, Function<List<Integer>, Object> reference) {
  /** Returns the results for some groups, or for each row's window. */
  Term of(List<List<Integer>> groups) {
    return new Term(sql, type, groups.stream().map(reference).toList());
  }

  Aggregate filter(Term condition) {
    return new Aggregate(
        sql + " FILTER (WHERE " + condition.sql() + ")",
        type,
        rows -> reference.apply(rows.stream().filter(condition::isTrue).toList()));
  }

  Aggregate over(String window) {
    return new Aggregate(sql + " OVER (" + window + ")", type, reference);
  }
}
