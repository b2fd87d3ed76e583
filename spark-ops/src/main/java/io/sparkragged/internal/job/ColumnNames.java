package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.col;

import io.sparkragged.internal.frame.TypedColumn;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.StructType;

/** Finds the columns that options name. A name is plain text in any letter case, never SQL. */
final class ColumnNames {
  private static final Pattern QUOTED = Pattern.compile("`(?:[^`]|``)+`");
  private static final Pattern LIST_ENTRY =
      Pattern.compile("\\s*" + QUOTED.pattern() + "\\s*(?=,|$)|[^,]+");

  private ColumnNames() {}

  /** The columns in an option's comma-separated lists. */
  static Column[] columns(String option, List<String> lists, StructType schema) {
    return names(option, lists, schema).stream()
        .map(name -> col(TypedColumn.quote(name)))
        .toArray(Column[]::new);
  }

  /** The schema's spelling of each of those. */
  static List<String> names(String option, List<String> lists, StructType schema) {
    List<String> names =
        lists.stream()
            .flatMap(list -> find(list, schema).isPresent() ? Stream.of(list) : split(list))
            .map(name -> require(option, name, schema))
            .toList();
    if (names.isEmpty()) {
      throw new WrongCallException(option + " names no column");
    }
    return names;
  }

  /** The schema's own spelling of a name. An exact match goes before a loose one. */
  static Optional<String> find(String name, StructType schema) {
    List<String> columns = Arrays.asList(schema.fieldNames());
    if (columns.contains(name)) {
      return Optional.of(name);
    }
    return Stream.of(name.strip(), unquote(name.strip()))
        .flatMap(
            wanted -> columns.stream().filter(column -> column.strip().equalsIgnoreCase(wanted)))
        .findFirst();
  }

  /** Takes off the backticks that a name needs when it holds "," or "=". */
  static String unquote(String name) {
    return QUOTED.matcher(name).matches()
        ? name.substring(1, name.length() - 1).replace("``", "`")
        : name;
  }

  private static Stream<String> split(String list) {
    return LIST_ENTRY.matcher(list).results().map(MatchResult::group);
  }

  static String require(String option, String name, StructType schema) {
    return find(name, schema)
        .orElseThrow(
            () ->
                new WrongCallException(
                    "%s: there is no column '%s'; the columns are %s"
                        .formatted(option, name.strip(), String.join(", ", schema.fieldNames()))));
  }
}
