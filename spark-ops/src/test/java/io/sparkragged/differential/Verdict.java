package io.sparkragged.differential;

import io.sparkragged.kernels.RaggedException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.StructType;

/** Compares what a query did with what it must do, and words the first difference. */
record Verdict(Query query, Columns columns) {
  private static final int TRACE_LINES = 12;

  Optional<String> onError(Exception error) {
    List<String> functions = query.failingFunctions();
    if (functions.stream().anyMatch(name -> error.toString().contains(" " + name + ": "))
        && trace(error).contains(RaggedException.class.getName())) {
      return Optional.empty();
    }
    Throwable cause = error;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    return Optional.of(
        (functions.isEmpty() ? "It must not fail" : "It must fail in one of " + functions)
            + ", but threw "
            + trace(cause).lines().limit(TRACE_LINES).collect(Collectors.joining("\n")));
  }

  Optional<String> onResult(StructType schema, List<List<Object>> rows) {
    List<Term> fields = query.fields();
    for (int i = 0; i < fields.size(); i++) {
      Term field = fields.get(i);
      String type = schema.fields()[i].dataType().catalogString();
      if (field.fails()) {
        int row =
            IntStream.range(0, field.values().size()).filter(field::fails).min().orElseThrow();
        return Optional.of(
            "It must give "
                + field.get(row)
                + " but did not fail."
                + data(query.sql(), (long) row));
      } else if (!type.equals(field.type().catalogString())) {
        return Optional.of(
            "%s must be %s but is %s.".formatted(field.sql(), field.type().catalogString(), type));
      }
    }
    return difference(sorted(query.rows()), sorted(rows));
  }

  static String trace(Throwable error) {
    StringWriter text = new StringWriter();
    error.printStackTrace(new PrintWriter(text));
    return text.toString();
  }

  private Optional<String> difference(List<List<Object>> expected, List<List<Object>> actual) {
    if (expected.size() != actual.size()) {
      List<List<Object>> odd = new ArrayList<>(expected.size() > actual.size() ? expected : actual);
      (expected.size() > actual.size() ? actual : expected).forEach(odd::remove);
      return Optional.of(
          "It must give %d rows but gives %d; one too many or too few is %s.%s"
              .formatted(
                  expected.size(),
                  actual.size(),
                  odd.get(0),
                  data(query.sql(), odd.get(0).get(0))));
    }
    for (int row = 0; row < expected.size(); row++) {
      List<Object> wanted = expected.get(row);
      for (int i = 0; i < wanted.size(); i++) {
        if (!Objects.equals(wanted.get(i), actual.get(row).get(i))) {
          String field = query.fields().get(i).sql();
          return Optional.of(
              "%s%nmust be %s%nbut is  %s%s"
                  .formatted(
                      field,
                      wanted.get(i),
                      actual.get(row).get(i),
                      data(field + query.clauses(), wanted.get(0))));
        }
      }
    }
    return Optional.empty();
  }

  /** Spells the columns that some SQL reads in the row with an id. */
  private String data(String sql, Object id) {
    int row = columns.id().values().indexOf(id);
    return columns.readBy(sql).stream()
        .filter(column -> row >= 0)
        .map(
            column ->
                "%n  %s %s = %s"
                    .formatted(column.sql(), column.type().catalogString(), column.get(row)))
        .collect(Collectors.joining());
  }

  /** The first two fields tell a query's rows apart. */
  private static List<List<Object>> sorted(List<List<Object>> rows) {
    return rows.stream()
        .sorted(Comparator.comparing(row -> row.subList(0, Math.min(2, row.size())).toString()))
        .toList();
  }
}
