package io.sparkragged.generated;

import io.sparkragged.internal.function.FunctionCatalog;
import io.sparkragged.udf.internal.function.Parameter;
import io.sparkragged.udf.internal.function.UnboundFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes {@code spark_ragged.functions} from the definitions. */
final class PythonWrappers {
  private static final int LINE_LENGTH = 120;
  private static final String HEADER =
      """
      # Generated from FunctionCatalog; GeneratedFilesTest says how to write it anew.
      \"""The ragged functions for DataFrames, in the manner of ``pyspark.sql.functions``.

      A string is the name of a column, but as a fill value or an option it is text. Any other value is a literal.
      The examples assume ``from spark_ragged import functions as R`` and ``from pyspark.sql import functions as F``.
      \"""

      from __future__ import annotations

      from pyspark.sql import Column

      from spark_ragged._calls import (
          ColumnOrNameOrValue,
          ColumnOrValue,
          aliases,
          call,
          if_given,
          name_or_value,
          names_or_value,
          sort_key,
      )

      __all__ = [
      %s]
      """;

  /** A constant list of text makes no sense for these parameters, so its entries are names. */
  private static final Map<String, String> CONVERTERS =
      Map.of("value", "names_or_value", "order_key", "sort_key");

  private PythonWrappers() {}

  static String source() {
    String exports =
        FunctionCatalog.all().stream()
            .flatMap(function -> function.sqlNames().stream())
            .sorted()
            .map(name -> "    \"" + name + "\",\n")
            .collect(Collectors.joining());
    StringBuilder source = new StringBuilder(HEADER.formatted(exports));
    for (UnboundFunction function : FunctionCatalog.all()) {
      function.sqlNames().forEach(name -> source.append("\n\n").append(function(function, name)));
    }
    return source.toString();
  }

  private static String function(UnboundFunction function, String name) {
    List<String> declared = function.parameters().stream().map(PythonWrappers::declared).toList();
    List<String> passed = new ArrayList<>(List.of("\"" + name + "\""));
    function.parameters().forEach(parameter -> passed.add(passed(parameter)));
    return aliases(function)
        + wrapped("", "def " + name + "(", declared, ") -> Column:")
        + docstring(function, name)
        + wrapped("    ", "return call(", passed, ")");
  }

  private static String aliases(UnboundFunction function) {
    List<String> aliases = new ArrayList<>();
    for (Parameter parameter : function.parameters()) {
      parameter.names().stream()
          .skip(1)
          .forEach(alias -> aliases.add(alias + "=\"" + parameter.name() + "\""));
    }
    return aliases.isEmpty() ? "" : wrapped("", "@aliases(", aliases, ")");
  }

  private static String declared(Parameter parameter) {
    String type =
        switch (parameter.kind()) {
          case COLUMN, COUNT, FACTOR -> "ColumnOrNameOrValue";
          case FILL_VALUE -> "ColumnOrValue";
          case INTEGER_OPTION -> parameter.mayBeLeftOut() ? "int | None" : "int";
          case BOOLEAN_OPTION -> "bool | None";
          case STRING_OPTION, REDUCTION_OPTION -> parameter.mayBeLeftOut() ? "str | None" : "str";
        };
    Object value = parameter.mayBeLeftOut() ? "None" : parameter.defaultValue();
    String quote = parameter.defaultValue() instanceof String ? "\"" : "";
    return parameter.name() + ": " + type + (value == null ? "" : " = " + quote + value + quote);
  }

  private static String passed(Parameter parameter) {
    String name = parameter.name();
    boolean stringIsText = parameter.isOption() || parameter.kind() == Parameter.Kind.FILL_VALUE;
    String converter = CONVERTERS.getOrDefault(name, "name_or_value");
    String argument = name + "=" + (stringIsText ? name : converter + "(" + name + ")");
    return parameter.mayBeLeftOut() ? "**if_given(" + argument + ")" : argument;
  }

  private static String docstring(UnboundFunction function, String name) {
    boolean isTwin = !name.equals(function.name());
    String text =
        (isTwin ? function.summary(name) : function.description().strip())
            .replaceAll("\\[([^\\]]*)\\]\\(\\S*\\.md\\S*\\)", "$1")
            .replace("`", "``");
    String examples =
        function.examples().stream()
            .flatMap(example -> PythonExample.doctest(function, name, example).stream())
            .limit(isTwin ? 1 : Long.MAX_VALUE)
            .collect(Collectors.joining());
    return "\"\"\"%s\n\nExamples\n--------\n%s\"\"\""
        .formatted(text, examples)
        .indent(4)
        .replaceAll("(?m) +$", "");
  }

  /** Puts the items on one line if they fit, and else each on its own. */
  private static String wrapped(String indent, String opening, List<String> items, String closing) {
    String line = indent + opening + String.join(", ", items) + closing;
    if (line.length() <= LINE_LENGTH) {
      return line + "\n";
    }
    return items.stream()
        .map(item -> indent + "    " + item + ",\n")
        .collect(Collectors.joining("", indent + opening + "\n", indent + closing + "\n"));
  }
}
