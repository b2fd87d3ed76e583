package io.sparkragged.generated;

import io.sparkragged.internal.function.FunctionCatalog;
import io.sparkragged.udf.internal.function.Parameter;
import io.sparkragged.udf.internal.function.UnboundFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Rewrites the SQL example of a function as a doctest, which holds Python to the same result. */
final class PythonExample {
  private static final Pattern CALL = Pattern.compile("(\\w+)\\((.*)\\)");
  private static final Pattern NAMED = Pattern.compile("(\\w+) => (.*)");
  private static final String HEADING = "result";

  private PythonExample() {}

  /** Returns nothing for an example that is more than one call of the function. */
  static Optional<String> doctest(
      UnboundFunction function, String name, UnboundFunction.Example example) {
    String[] clauses = example.query().split(" FROM ", 2);
    Optional<Call> call = Call.parse(clauses[0]).filter(c -> c.name().equals(function.name()));
    if (call.isEmpty()) {
      return Optional.empty();
    }
    String rows = clauses.length == 1 ? "spark.range(1)" : "spark.sql(\"" + clauses[1] + "\")";
    int width = Math.max(HEADING.length(), example.result().length());
    String rule = "+" + "-".repeat(width) + "+\n";
    String cell = "|%-" + width + "s|\n";
    return Optional.of(
        ">>> result = %s\n>>> %s.select(result.alias(\"%s\")).show(truncate=False)\n"
                .formatted(invocation(function, name, call.get().arguments()), rows, HEADING)
            + (rule + cell.formatted(HEADING) + rule + cell.formatted(example.result()) + rule));
  }

  private static String invocation(UnboundFunction function, String name, List<String> given) {
    List<String> arguments = new ArrayList<>();
    for (String sql : given) {
      Matcher named = NAMED.matcher(sql);
      Parameter parameter = function.parameters().get(arguments.size());
      if (named.matches()) {
        arguments.add(named.group(1) + "=" + value(named.group(2)));
      } else if (parameter.isOptional() || parameter.isOption()) {
        arguments.add(parameter.name() + "=" + value(sql));
      } else if (parameter.kind() == Parameter.Kind.FILL_VALUE) {
        arguments.add(value(sql));
      } else if (isColumn(sql)) {
        arguments.add("\"" + sql + "\"");
      } else {
        arguments.add(sql.startsWith("'") ? "F.lit(" + value(sql) + ")" : value(sql));
      }
    }
    return "R." + name + "(" + String.join(", ", arguments) + ")";
  }

  private static String value(String sql) {
    if (sql.equals("NULL")) {
      return "None";
    } else if (sql.equals("true")) {
      return "True";
    } else if (sql.matches("-?\\d+(\\.\\d+)?|'[^']*'")) {
      return sql.replace('\'', '"');
    } else if (isColumn(sql)) {
      return "F.col(\"" + sql + "\")";
    }
    return Call.parse(sql).flatMap(PythonExample::value).orElse("F.expr(\"" + sql + "\")");
  }

  private static Optional<String> value(Call call) {
    if (call.name().equals("array")) {
      return Optional.of(
          call.arguments().stream()
              .map(PythonExample::value)
              .collect(Collectors.joining(", ", "[", "]")));
    }
    return FunctionCatalog.all().stream()
        .filter(function -> function.name().equals(call.name()))
        .findAny()
        .map(function -> invocation(function, call.name(), call.arguments()));
  }

  private static boolean isColumn(String sql) {
    return sql.matches("[a-z_]+") && !sql.matches("true|false");
  }

  private record Call(String name, List<String> arguments) {
    static Optional<Call> parse(String sql) {
      Matcher call = CALL.matcher(sql);
      if (!call.matches()) {
        return Optional.empty();
      }
      String inside = call.group(2);
      List<String> arguments = new ArrayList<>();
      int start = 0;
      int depth = 0;
      for (int i = 0; i < inside.length() && depth >= 0; i++) {
        char next = inside.charAt(i);
        if (next == '(' || next == ')') {
          depth += next == '(' ? 1 : -1;
        } else if (next == ',' && depth == 0) {
          arguments.add(inside.substring(start, i).strip());
          start = i + 1;
        }
      }
      if (!inside.isEmpty()) {
        arguments.add(inside.substring(start).strip());
      }
      return depth == 0 ? Optional.of(new Call(call.group(1), arguments)) : Optional.empty();
    }
  }
}
