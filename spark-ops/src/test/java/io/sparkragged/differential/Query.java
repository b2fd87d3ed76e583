package io.sparkragged.differential;

import io.sparkragged.kernels.testing.Lists;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A query on the view {@code t}. The values of its fields are the rows that it must give, in any
 * order; if any is a failure, the query must fail.
 */
record Query(List<Term> fields, String clauses) {
  String sql() {
    return fields.stream().map(Term::sql).collect(Collectors.joining(",\n  ", "SELECT ", "\n"))
        + clauses;
  }

  List<List<Object>> rows() {
    return IntStream.range(0, fields.get(0).values().size())
        .mapToObj(row -> Lists.tabulate(fields.size(), field -> fields.get(field).get(row)))
        .toList();
  }

  /** Returns the functions of which the query's error must name one. */
  List<String> failingFunctions() {
    return fields.stream()
        .flatMap(field -> field.values().stream())
        .filter(Term.Failure.class::isInstance)
        .map(failure -> ((Term.Failure) failure).function())
        .distinct()
        .toList();
  }
}
