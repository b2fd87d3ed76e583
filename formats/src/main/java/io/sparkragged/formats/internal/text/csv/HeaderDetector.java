package io.sparkragged.formats.internal.text.csv;

import io.sparkragged.formats.internal.text.TextException;
import io.sparkragged.formats.internal.text.TextFile;
import io.sparkragged.formats.internal.text.TextOptions;
import io.sparkragged.formats.internal.text.TextSource;
import io.sparkragged.formats.internal.text.values.Notation;
import io.sparkragged.formats.internal.text.values.Numbers;
import io.sparkragged.formats.internal.text.values.ValueParser;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;

/**
 * Finds the header among a file's first rows, none of which is blank. A wrong guess would lose a
 * row, so an unclear case is an error.
 */
final class HeaderDetector {
  private static final Pattern DIGIT = Pattern.compile("\\d");
  private static final Pattern NUMBER = Pattern.compile("\\d+");
  private static final Pattern DIGIT_OR_LETTER = Pattern.compile("\\p{Alnum}");

  /** A hash or a UUID. A name has digits too, but at its end. */
  private static final Pattern RANDOM_ID = Pattern.compile("(?=.{8})(?=.*\\d\\p{Alpha})[\\w-]+");

  /** A row such as {@code 1 17 4}, or one of addresses or times, names nothing. */
  private static final Pattern DIGITS_AND_MARKS = Pattern.compile("(?=.*\\d)\\P{L}+");

  /** Text with a digit is no word: it may be an id among ids that are mostly numbers. */
  private static final Pattern WORD = Pattern.compile("\\D*\\p{L}\\D*");

  private static final Pattern BARE_LIST = Pattern.compile("-?\\d[-\\d.; ]*|.*[,|].*");

  /** A digit can only be a power, as in {@code m2}, so that an id is not taken for a unit. */
  private static final Pattern UNIT = Pattern.compile("\\D{1,12}|\\D{1,8}[23]\\D{0,4}");

  private HeaderDetector() {}

  /**
   * How many rows, such as a title or the details of an export, come before the header. In doubt
   * that is 0, since a title that is taken for the header gives an error.
   */
  static int titleRows(List<CsvRecord> rows) {
    int width = commonestWidths(rows, 2).stream().findFirst().orElse(-1);
    int header = 0;
    while (header < rows.size() && !spansTable(rows.get(header), width)) {
      header++;
    }
    if (header < rows.size() && namesGroups(rows.subList(header, rows.size()))) {
      return header + 1;
    } else if (header == 0 || header == rows.size() || rows.get(header).hasValue()) {
      return 0;
    }
    CsvRecord above = rows.get(header - 1);
    boolean setApart =
        above.line() + 1 < rows.get(header).line()
            || above.width() == width
            || above.fields().get(0).startsWith("#");
    return setApart || rows.stream().skip(header + 1).anyMatch(CsvRecord::hasValue) ? header : 0;
  }

  /**
   * Whether the header has a row such as {@code ,,kg,$} below it: short text above numbers, and
   * nothing in the other columns, of which there are some.
   */
  static boolean hasUnits(List<CsvRecord> rows) {
    if (rows.size() < 3 || rows.get(1).hasValue() || rows.get(1).width() != rows.get(0).width()) {
      return false;
    }
    List<CsvRecord> data = rows.subList(2, rows.size());
    List<String> cells = rows.get(1).fields();
    int units = 0;
    boolean lacksOthers = false;
    for (int i = 0; i < cells.size(); i++) {
      String cell = cells.get(i).strip();
      List<String> below = filledCells(data, i);
      boolean isNumeric = !below.isEmpty() && below.stream().allMatch(HeaderDetector::isNumber);
      if (cell.isEmpty()) {
        lacksOthers |= !below.isEmpty() && !isNumeric;
      } else if (isNumeric
          && UNIT.matcher(cell).matches()
          && (cell.equals("-") || !ValueParser.DEFAULT.isNullValue(cell))) {
        units++;
      } else {
        return false;
      }
    }
    return units > 1 || (units == 1 && lacksOthers);
  }

  /** The widths of at least {@code least} that the most rows have, in the order of the rows. */
  static List<Integer> commonestWidths(List<CsvRecord> rows, int least) {
    List<Integer> widths = rows.stream().map(CsvRecord::width).filter(n -> n >= least).toList();
    int most = widths.stream().mapToInt(n -> Collections.frequency(widths, n)).max().orElse(0);
    return widths.stream()
        .distinct()
        .filter(n -> Collections.frequency(widths, n) == most)
        .toList();
  }

  /** Without a schema, returns true or fails. */
  static boolean requireHeader(TextFile file, List<CsvRecord> rows) {
    boolean likeHeader =
        (!rows.get(0).hasValue() || hasTextAboveValues(rows, cell -> true))
            && !DIGITS_AND_MARKS.matcher(rows.get(0).text()).matches();
    if (isPandasNumbering(rows.get(0).fields())
        || hasTextAboveValues(rows, WORD.asMatchPredicate())
        || (likeHeader && !resemblesOtherRows(rows))) {
      return true;
    }
    throw new TextException(
        "%s seems to have no header; name its columns with --schema, or give --read-option header=false or header=true"
            .formatted(file));
  }

  /** Judges the first row by the names and types of the user's schema. */
  static boolean isHeader(
      TextFile file,
      CsvRecord row,
      List<StructField> declared,
      TextOptions options,
      boolean hasTitle) {
    List<String> cells = row.fields().stream().map(String::strip).toList();
    long named =
        declared.stream()
            .filter(field -> TextSource.findName(field.name(), cells).isPresent())
            .count();
    if (named == declared.size()) {
      return true;
    }
    ValueParser values = ValueParser.of(options);
    boolean likeHeader = named > 0 || hasTitle;
    boolean likeData = false;
    for (int i = 0; i < Math.min(cells.size(), declared.size()); i++) {
      String cell = cells.get(i);
      if (!cell.isEmpty()) {
        boolean isJson = cell.startsWith("{") || cell.startsWith("[{");
        boolean isList =
            declared.get(i).dataType() instanceof ArrayType && BARE_LIST.matcher(cell).matches();
        boolean isData = isJson || isList || values.isValue(cell) || values.isNullValue(cell);
        likeData |= isData;
        likeHeader |= !isData && !(declared.get(i).dataType() instanceof StringType);
      }
    }
    // With another number of columns only names can match, and CsvInput says which are missing.
    if (likeHeader != likeData || cells.size() != declared.size()) {
      return likeHeader || !likeData;
    }
    throw new TextException(
        "The first row of %s, %s, could be a header or data; give --read-option header=true or header=false"
            .formatted(file, TextException.quote(String.join(", ", cells))));
  }

  /** Whether the first row is the upper of two headers, with gaps where its cells were merged. */
  private static boolean namesGroups(List<CsvRecord> rows) {
    return rows.size() > 2
        && !rows.get(0).hasValue()
        && rows.get(0).width() == rows.get(1).width()
        && rows.get(0).fields().stream().skip(1).anyMatch(String::isBlank)
        && rows.get(1).fields().stream().allMatch(WORD.asMatchPredicate())
        && !rows.get(1).hasValue()
        && hasTextAboveValues(rows.subList(1, rows.size()), cell -> true);
  }

  /** A spreadsheet pads a title with empty cells to the table's width. */
  private static boolean spansTable(CsvRecord row, int width) {
    long filled = row.cells().stream().filter(StringUtils::isNotBlank).count();
    return row.width() == width && (filled * 2 > width || !row.isBlankFrom(width - 1));
  }

  /** The header {@code ,0,1,2} that pandas gives to an index and columns without names. */
  private static boolean isPandasNumbering(List<String> cells) {
    return IntStream.range(0, cells.size())
        .allMatch(i -> cells.get(i).strip().equals(i == 0 ? "" : String.valueOf(i - 1)));
  }

  /**
   * Whether each value of the first row has the shape of a cell below it, as {@code U7} has that of
   * {@code U19}. If the row has no values, its cells with a digit are compared.
   */
  private static boolean resemblesOtherRows(List<CsvRecord> rows) {
    List<String> first = rows.get(0).fields();
    Predicate<String> compared =
        rows.get(0).hasValue() ? ValueParser.DEFAULT::isValue : DIGIT.asPredicate();
    // Files that were joined end to end repeat their header.
    List<List<String>> rest =
        rows.stream()
            .filter(row -> row.width() == first.size())
            .map(CsvRecord::fields)
            .filter(row -> !row.equals(first))
            .toList();
    return first.stream().anyMatch(compared)
        && IntStream.range(0, first.size())
            .filter(i -> compared.test(first.get(i)))
            .allMatch(
                i ->
                    rest.stream()
                        .anyMatch(row -> areAlike(first.get(i).strip(), row.get(i).strip())));
  }

  /** A number must be as long as the other, since it may be a year that names a column. */
  private static boolean areAlike(String first, String other) {
    Pattern varying = ValueParser.DEFAULT.isValue(first) ? DIGIT : NUMBER;
    return haveOneShape(varying, first, other)
        || (RANDOM_ID.matcher(first).matches()
            && RANDOM_ID.matcher(other).matches()
            && haveOneShape(DIGIT_OR_LETTER, first, other));
  }

  private static boolean haveOneShape(Pattern varying, String first, String other) {
    return varying.matcher(first).replaceAll("0").equals(varying.matcher(other).replaceAll("0"));
  }

  /** Whether some column starts with text of this kind, and has only values and NULLs below it. */
  private static boolean hasTextAboveValues(List<CsvRecord> rows, Predicate<String> kind) {
    ValueParser values = ValueParser.DEFAULT;
    List<String> first = rows.get(0).fields();
    for (int i = 0; i < first.size(); i++) {
      String top = first.get(i);
      List<String> below = filledCells(rows.subList(1, rows.size()), i);
      boolean isText = kind.test(top) && !values.isNullValue(top.strip()) && !values.isValue(top);
      if (isText && !below.isEmpty() && below.stream().allMatch(values::isValue)) {
        return true;
      }
    }
    return false;
  }

  private static List<String> filledCells(List<CsvRecord> rows, int column) {
    return rows.stream()
        .filter(row -> column < row.width())
        .map(row -> StringUtils.stripToEmpty(row.cells().get(column)))
        .filter(cell -> !ValueParser.DEFAULT.isNullValue(cell))
        .toList();
  }

  private static boolean isNumber(String cell) {
    return Numbers.canonical(cell, Notation.DECIMAL_POINT) != null
        || Numbers.canonical(cell, Notation.DECIMAL_COMMA) != null;
  }
}
