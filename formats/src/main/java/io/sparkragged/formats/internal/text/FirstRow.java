package io.sparkragged.formats.internal.text;

import io.sparkragged.formats.internal.text.CsvScanner.Line;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;

/**
 * Tells a header from a first row of data. A wrong guess would lose a row, so doubt is an error.
 */
final class FirstRow {
  private static final Pattern DIGIT = Pattern.compile("\\d");

  /** Text with a digit may be an id among ids that are mostly numbers. */
  private static final Pattern WORD = Pattern.compile("\\D*\\p{L}\\D*");

  private FirstRow() {}

  /**
   * Judges the first of these rows.
   *
   * @param declared the user's schema without the partitions, or no fields
   * @param titled whether rows above it were taken for a title
   */
  static boolean isHeader(
      TextFile file,
      List<Line> rows,
      List<StructField> declared,
      Spellings spellings,
      boolean titled) {
    List<String> first = rows.get(0).fields().stream().map(String::strip).toList();
    if (declared.isEmpty()) {
      boolean headerLike = !CsvSniffer.hasValue(rows.get(0)) || hasAboveValues(rows, cell -> true);
      if (isNumbering(first)
          || hasAboveValues(rows, WORD.asMatchPredicate())
          || (headerLike && !resemblesRest(rows))) {
        return true;
      }
      throw new TextException(
          "%s seems to have no header; name its columns with --schema, or give --read-option header=false or header=true"
              .formatted(file));
    }
    long named =
        declared.stream().filter(field -> Headers.find(field.name(), first).isPresent()).count();
    if (named == declared.size()) {
      return true;
    }
    boolean likeHeader = named > 0 || titled;
    boolean likeData = false;
    for (int i = 0; i < Math.min(first.size(), declared.size()); i++) {
      String cell = first.get(i);
      if (isData(cell, spellings)) {
        likeData = true;
      } else if (!cell.isEmpty() && !(declared.get(i).dataType() instanceof StringType)) {
        likeHeader = true;
      }
    }
    // With another number of columns, only names can match, and Headers says which are missing.
    if (likeHeader != likeData || first.size() != declared.size()) {
      return likeHeader || !likeData;
    }
    throw new TextException(
        "The first row of %s, %s, could be a header or data; give --read-option header=true or header=false"
            .formatted(file, TextException.quote(String.join(", ", first))));
  }

  private static boolean isData(String cell, Spellings spellings) {
    return spellings.isValue(cell)
        || cell.startsWith("{")
        || cell.startsWith("[{")
        || (!cell.isEmpty() && spellings.isNullValue(cell));
  }

  /** The header that pandas gives to an index and columns without names. */
  private static boolean isNumbering(List<String> cells) {
    return IntStream.range(0, cells.size())
        .allMatch(i -> cells.get(i).equals(i == 0 ? "" : String.valueOf(i - 1)));
  }

  /**
   * Whether each value of the first row, or else each of its words with a digit, is written like a
   * cell below it. Among ids that are mostly numbers, one with a letter would pass for a name.
   */
  private static boolean resemblesRest(List<Line> rows) {
    List<String> first = rows.get(0).fields();
    Predicate<String> telling =
        CsvSniffer.hasValue(rows.get(0))
            ? Spellings.USUAL::isValue
            : cell -> DIGIT.matcher(cell).find();
    // Files that were joined end to end repeat their header.
    List<Line> rest =
        rows.stream()
            .filter(row -> row.width() == first.size() && !row.fields().equals(first))
            .toList();
    return first.stream().anyMatch(telling)
        && IntStream.range(0, first.size())
            .filter(i -> telling.test(first.get(i)))
            .allMatch(
                i ->
                    rest.stream()
                        .anyMatch(row -> form(row.fields().get(i)).equals(form(first.get(i)))));
  }

  private static String form(String cell) {
    return DIGIT.matcher(cell.strip()).replaceAll("0");
  }

  private static boolean hasAboveValues(List<Line> rows, Predicate<String> text) {
    return IntStream.range(0, rows.get(0).width())
        .anyMatch(
            column -> {
              List<Boolean> above = areValues(rows.subList(0, 1), column);
              List<Boolean> below = areValues(rows.subList(1, rows.size()), column);
              return above.contains(false)
                  && text.test(rows.get(0).fields().get(column))
                  && !below.isEmpty()
                  && !below.contains(false);
            });
  }

  private static List<Boolean> areValues(List<Line> rows, int column) {
    return rows.stream()
        .filter(row -> column < row.width())
        .map(row -> row.fields().get(column).strip())
        .filter(cell -> !Spellings.USUAL.isNullValue(cell))
        .map(Spellings.USUAL::isValue)
        .toList();
  }
}
