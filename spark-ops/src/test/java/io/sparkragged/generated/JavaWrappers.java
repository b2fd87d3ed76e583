package io.sparkragged.generated;

import io.sparkragged.internal.function.FunctionCatalog;
import io.sparkragged.udf.internal.function.Parameter;
import io.sparkragged.udf.internal.function.UnboundFunction;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Writes {@code io.sparkragged.functions} from the definitions. */
final class JavaWrappers {
  private static final String HEADER =
      """
      // Generated from FunctionCatalog; GeneratedFilesTest says how to write it anew.
      package io.sparkragged;

      import static org.apache.spark.sql.functions.call_function;
      import static org.apache.spark.sql.functions.lit;

      %simport org.apache.spark.sql.Column;

      /**
       * The ragged functions for DataFrames, in the manner of {@code org.apache.spark.sql.functions}.
       *
       * <p>They call the SQL functions by name, so the SparkSession must have the library on: see {@link
       * RaggedExtensions} and {@link Ragged#register}. An option given as a column must be a literal.
       * {@code null} leaves out an optional argument that has no default, so that a later one can follow.
       */
      public final class functions {
        private functions() {}

        private static Column orLeftOut(Object argument) {
          return argument == null ? lit(null).cast("%s") : lit(argument);
        }
      """;

  private JavaWrappers() {}

  static String source() {
    StringBuilder methods = new StringBuilder();
    for (UnboundFunction function : FunctionCatalog.all()) {
      for (String name : function.sqlNames()) {
        String summary = function.summary(name).replaceAll("`([^`]*)`", "{@code $1}");
        for (List<Argument> overload : overloads(function.parameters())) {
          methods.append(method(name, summary, overload));
        }
      }
    }
    boolean usesReduction = methods.indexOf("Reduction ") >= 0;
    return HEADER.formatted(
            usesReduction ? "import io.sparkragged.kernels.Reduction;\n" : "",
            Parameter.LEFT_OUT.catalogString())
        + methods
        + "}\n";
  }

  private record Argument(String type, String name, boolean mayBeNull, boolean mayBeLeftOut) {
    String asColumn() {
      if (mayBeLeftOut && (type.equals("Column") || type.equals("Object"))) {
        return "orLeftOut(" + name + ")";
      }
      return switch (type) {
        // For a plain null, Java picks the overload with a Column.
        case "Column" -> mayBeNull ? "lit(" + name + ")" : name;
        case "Reduction" -> "lit(" + name + ".sqlName())";
        default -> "lit(" + name + ")";
      };
    }
  }

  /**
   * For each number of arguments: all columns, options as values, and all that can be as values.
   */
  private static Set<List<Argument>> overloads(List<Parameter> parameters) {
    Set<List<Argument>> overloads = new LinkedHashSet<>();
    List<Predicate<Parameter>> choices =
        List.of(parameter -> false, Parameter::isOption, parameter -> true);
    for (int count = 1; count <= parameters.size(); count++) {
      if (count == parameters.size() || parameters.get(count).isOptional()) {
        for (Predicate<Parameter> asValue : choices) {
          overloads.add(
              parameters.subList(0, count).stream()
                  .map(
                      parameter ->
                          new Argument(
                              asValue.test(parameter) ? valueType(parameter) : "Column",
                              javaName(parameter),
                              valueType(parameter).equals("Object"),
                              parameter.mayBeLeftOut()))
                  .toList());
        }
      }
    }
    overloads.removeIf(JavaWrappers::hasBatchAxisWithoutTensor);
    overloads.removeIf(JavaWrappers::hasRandomRateWithoutRange);
    return overloads;
  }

  private static boolean hasRandomRateWithoutRange(List<Argument> overload) {
    List<String> names = overload.stream().map(Argument::name).toList();
    return names.contains("randomRate") && !names.contains("high");
  }

  /** With one length for the row, the batch axis can only be its default. */
  private static boolean hasBatchAxisWithoutTensor(List<Argument> overload) {
    return overload.contains(new Argument("long", "length", false, false))
        && overload.contains(new Argument("int", "batchAxis", false, false));
  }

  private static String valueType(Parameter parameter) {
    return switch (parameter.kind()) {
      case COLUMN -> "Column";
      case COUNT -> "long";
      case FACTOR -> "double";
      case FILL_VALUE -> "Object";
      case INTEGER_OPTION -> "int";
      case BOOLEAN_OPTION -> "boolean";
      case STRING_OPTION -> "String";
      case REDUCTION_OPTION -> "Reduction";
    };
  }

  private static String javaName(Parameter parameter) {
    String name = parameter.name().equals("default") ? "default_value" : parameter.name();
    return java.util.regex.Pattern.compile("_(.)")
        .matcher(name)
        .replaceAll(match -> match.group(1).toUpperCase(Locale.ROOT));
  }

  private static String method(String name, String summary, List<Argument> arguments) {
    String declared =
        arguments.stream()
            .map(argument -> argument.type() + " " + argument.name())
            .collect(Collectors.joining(", "));
    String passed = arguments.stream().map(Argument::asColumn).collect(Collectors.joining(", "));
    return """

          /** %s */
          public static Column %s(%s) {
            return call_function("%2$s", %s);
          }
        """
        .formatted(summary, name, declared, passed);
  }
}
