package io.sparkragged.differential;

import io.sparkragged.internal.function.FunctionCatalog;
import io.sparkragged.udf.internal.function.UnboundFunction;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Counts what a run has checked. */
final class Coverage {
  private static final Pattern CALL = Pattern.compile("(\\w+)\\(");

  private final Map<String, Integer> callsByFunction = new TreeMap<>();
  private int cases;
  private int queries;
  private int failingQueries;
  private int fields;

  Coverage() {
    for (UnboundFunction function : FunctionCatalog.all()) {
      callsByFunction.put(function.name(), 0);
      if (!function.isAggregate()) {
        callsByFunction.put("try_" + function.name(), 0);
      }
    }
  }

  void add(Case given) {
    cases++;
    for (Query query : given.queries()) {
      queries++;
      failingQueries += query.failingFunctions().isEmpty() ? 0 : 1;
      fields += query.fields().size() - 1;
    }
    CALL.matcher(given.sql())
        .results()
        .forEach(
            call -> callsByFunction.computeIfPresent(call.group(1), (name, count) -> count + 1));
  }

  @Override
  public String toString() {
    return "%d cases, %d queries (%d must fail) on %d paths each, %d selected expressions, %d calls. Never called: %s"
        .formatted(
            cases,
            queries,
            failingQueries,
            Engine.Mode.values().length,
            fields,
            callsByFunction.values().stream().mapToInt(count -> count).sum(),
            callsByFunction.keySet().stream()
                .filter(name -> callsByFunction.get(name) == 0)
                .toList());
  }
}
