package io.sparkragged.formats.internal.text.csv;

import io.sparkragged.formats.internal.text.TextException;
import io.sparkragged.formats.internal.text.TextFile;
import io.sparkragged.formats.internal.text.TextOptions;
import io.sparkragged.formats.internal.text.TextSource;
import io.sparkragged.formats.internal.text.values.ValueParser;
import java.util.Collections;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;

/**
 * Tells whether the first of a table's rows, none of which is blank, is its header. A wrong guess
 * would lose a row, so an unclear case is an error.
 */
final class HeaderDetector {
  /** Text with a digit is no word: it may be an id among ids that are mostly numbers. */
  static final Predicate<String> IS_WORD = Pattern.compile("\\D*\\p{L}\\D*").asMatchPredicate();

  private static final Pattern DIGIT = Pattern.compile("\\d");
  private static final Pattern DIGITS = Pattern.compile("\\d+");
  private static final Pattern DIGIT_OR_LETTER = Pattern.compile("\\p{Alnum}");
  private static final Pattern PLAIN_NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");
  private static final Pattern BARE_LIST = Pattern.compile("-?\\d[-\\d.; ]*|.*[,|].*");

  /** A hash or a UUID. A name has digits too, but at its end. */
  private static final Pattern RANDOM_ID = Pattern.compile("(?=.{8})(?=.*\\d\\p{Alpha})[\\w-]+");

  /** Digits without a letter, as in {@code 1 17 4} or {@code $5}; JSON; a path; an address. */
  private static final Pattern NO_NAME =
      Pattern.compile("(?s)(?=.*\\d)\\P{L}+|[{/].+|\\w+://.+|[^@\\s]+@[^.\\s]+\\.\\S+");

  /** Where the numbers start that name columns: at a first position, or at a year. */
  private static final Pattern FIRST_NUMBER = Pattern.compile("[01]|(19|20)\\d\\d");

  private HeaderDetector() {}

  /** Without a schema, returns true or fails. */
  static boolean requireHeader(TextFile file, List<CsvRecord> rows) {
    if (rows.get(0).hasValue() ? hasValuesAsNames(rows) : hasOnlyNames(rows)) {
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

  /** Judges a first row such as {@code id,2022,2023}, which has numbers or dates. */
  private static boolean hasValuesAsNames(List<CsvRecord> rows) {
    List<String> first = rows.get(0).fields().stream().map(String::strip).toList();
    List<String> values = first.stream().filter(ValueParser.DEFAULT::isValue).toList();
    if (countsUp(values) && first.get(0).isEmpty() && values.size() == first.size() - 1) {
      // That is how pandas writes an index and columns without names.
      return values.get(0).equals("0");
    }
    return (values.size() > 1 && countsUp(values) && hasTextAboveValues(rows, IS_WORD))
        || (hasTextAboveValues(rows, cell -> true)
            && columnsWith(rows, ValueParser.DEFAULT::isValue)
                .noneMatch(column -> column.has((top, cell) -> haveOneShape(DIGIT, top, cell))));
  }

  /** Judges a first row of text, which is a header unless the rows below are too much like it. */
  private static boolean hasOnlyNames(List<CsvRecord> rows) {
    if (hasTextAboveValues(rows, IS_WORD)) {
      return true;
    }
    List<Sample> numbered = columnsWith(rows, DIGIT.asPredicate()).toList();
    List<Sample> all = columnsWith(rows, top -> true).toList();
    boolean hasIds =
        !numbered.isEmpty()
            && numbered.stream().allMatch(column -> column.has(HeaderDetector::areAlikeIds));
    boolean lacksValue =
        !hasTextAboveValues(rows, cell -> true)
            && all.stream().skip(1).anyMatch(Sample::isGapAboveValues);
    boolean recurs =
        all.size() > 1
            && (all.stream().allMatch(column -> column.repeats() > 0)
                || all.stream().anyMatch(column -> column.repeats() > 1));
    return !hasIds && !lacksValue && !recurs && all.stream().noneMatch(Sample::hasNoName);
  }

  /** A cell of the first row, and those below it that are not NULL. */
  private record Sample(String top, List<String> below) {
    boolean has(BiPredicate<String, String> relation) {
      return below.stream().anyMatch(cell -> relation.test(top, cell));
    }

    int repeats() {
      return Collections.frequency(below, top);
    }

    boolean hasValues() {
      return !below.isEmpty() && below.stream().allMatch(ValueParser.DEFAULT::isValue);
    }

    boolean isGapAboveValues() {
      return ValueParser.DEFAULT.isNullValue(top) && hasValues();
    }

    /** Above plain numbers, a range such as {@code 18-24} may be a name after all. */
    boolean hasNoName() {
      return NO_NAME.matcher(top).matches()
          && below.stream()
              .anyMatch(
                  cell -> NO_NAME.matcher(cell).matches() && !PLAIN_NUMBER.matcher(cell).matches());
    }
  }

  private static Stream<Sample> columnsWith(List<CsvRecord> rows, Predicate<String> kindOfTop) {
    List<String> first = rows.get(0).fields();
    // Files that were joined end to end repeat their header.
    List<CsvRecord> rest = rows.stream().filter(row -> !row.fields().equals(first)).toList();
    return IntStream.range(0, first.size())
        .filter(i -> kindOfTop.test(first.get(i).strip()))
        .mapToObj(i -> new Sample(first.get(i).strip(), filledCells(rest, i)));
  }

  private static boolean countsUp(List<String> cells) {
    return FIRST_NUMBER.matcher(cells.get(0)).matches()
        && IntStream.range(0, cells.size())
            .allMatch(i -> cells.get(i).equals(String.valueOf(Integer.parseInt(cells.get(0)) + i)));
  }

  /** As {@code U7} is like {@code U19}, and one hash like another. */
  private static boolean areAlikeIds(String first, String other) {
    return haveOneShape(DIGITS, first, other)
        || (RANDOM_ID.matcher(first).matches()
            && RANDOM_ID.matcher(other).matches()
            && haveOneShape(DIGIT_OR_LETTER, first, other));
  }

  private static boolean haveOneShape(Pattern varying, String first, String other) {
    return varying.matcher(first).replaceAll("0").equals(varying.matcher(other).replaceAll("0"));
  }

  /** Whether some column starts with text of this kind, and has only values and NULLs below it. */
  static boolean hasTextAboveValues(List<CsvRecord> rows, Predicate<String> kind) {
    ValueParser values = ValueParser.DEFAULT;
    return columnsWith(rows, kind.and(top -> !values.isNullValue(top) && !values.isValue(top)))
        .anyMatch(Sample::hasValues);
  }

  static List<String> filledCells(List<CsvRecord> rows, int column) {
    return rows.stream()
        .filter(row -> column < row.width())
        .map(row -> StringUtils.stripToEmpty(row.cells().get(column)))
        .filter(cell -> !ValueParser.DEFAULT.isNullValue(cell))
        .toList();
  }
}
