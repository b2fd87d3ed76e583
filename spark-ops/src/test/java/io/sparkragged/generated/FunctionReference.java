package io.sparkragged.generated;

import io.sparkragged.internal.function.FunctionCatalog;
import io.sparkragged.udf.internal.function.UnboundFunction;
import java.util.stream.Collectors;

/** Writes the reference page from the definitions. */
final class FunctionReference {
  private static final String HEADER =
      """
      <!-- Generated from FunctionCatalog; GeneratedFilesTest says how to write it anew. -->

      # Functions

      Each function has the same name in SQL, in `io.sparkragged.functions` and in [Python](python.md).
      [Rules](rules.md) says what holds for all of them: types, NULLs, errors and the `try_` forms.

      """;

  private FunctionReference() {}

  static String page() {
    StringBuilder page = new StringBuilder(HEADER);
    for (FunctionCatalog.Section section : FunctionCatalog.SECTIONS) {
      String links =
          section.functions().stream()
              .map(function -> "[`%s`](#%1$s)".formatted(function.name()))
              .collect(Collectors.joining(", "));
      page.append("- **").append(section.title()).append(":** ").append(links).append('\n');
    }
    for (FunctionCatalog.Section section : FunctionCatalog.SECTIONS) {
      page.append("\n## ").append(section.title()).append('\n');
      section.functions().forEach(function -> page.append(entry(function)));
    }
    return page.toString();
  }

  private static String entry(UnboundFunction function) {
    String examples =
        function.examples().stream()
            .map(example -> "SELECT " + example.query() + ";\n-- " + example.result() + "\n")
            .collect(Collectors.joining());
    return "\n### %s\n\n`%s`\n\n%s%s\n```sql\n%s```\n"
        .formatted(
            function.name(),
            function.signature(function.name()),
            function.description(),
            otherNames(function),
            examples);
  }

  private static String otherNames(UnboundFunction function) {
    String names =
        function.parameters().stream()
            .flatMap(
                parameter ->
                    parameter.names().stream()
                        .skip(1)
                        .map(other -> "`%s` for `%s`".formatted(other, parameter.name())))
            .collect(Collectors.joining(", and "));
    return names.isEmpty() ? "" : "\nA named argument may also say " + names + ".\n";
  }
}
