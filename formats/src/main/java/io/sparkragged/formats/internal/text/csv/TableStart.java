package io.sparkragged.formats.internal.text.csv;

import io.sparkragged.formats.internal.text.values.Notation;
import io.sparkragged.formats.internal.text.values.Numbers;
import io.sparkragged.formats.internal.text.values.ValueParser;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Finds what a spreadsheet puts above and below the header, among rows of which none is blank. */
final class TableStart {
  /** A digit can only be a power, as in {@code m2}, so that an id is not taken for a unit. */
  private static final Pattern UNIT = Pattern.compile("\\D{1,12}|\\D{1,8}[23]\\D{0,4}");

  /** What a row must show, so that one of broken numbers is not taken for units. */
  private static final Pattern PLAINLY_A_UNIT =
      Pattern.compile(".*[\\p{Sc}%°].*|\\(.+\\)|\\[.+]|[mk]?[gsm]|cm|min|h|EUR|USD|GBP");

  private TableStart() {}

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
   * nothing in the other columns.
   */
  static boolean hasUnits(List<CsvRecord> rows) {
    if (rows.size() < 3 || rows.get(1).hasValue() || rows.get(1).width() != rows.get(0).width()) {
      return false;
    }
    List<CsvRecord> data = rows.subList(2, rows.size());
    List<String> cells = rows.get(1).fields();
    int units = 0;
    boolean lacksOthers = false;
    boolean isPlain = false;
    boolean hasDash = false;
    for (int i = 0; i < cells.size(); i++) {
      String cell = cells.get(i).strip();
      List<String> below = HeaderDetector.filledCells(data, i);
      boolean isNumeric = !below.isEmpty() && below.stream().allMatch(TableStart::isNumber);
      if (cell.isEmpty()) {
        lacksOthers |= !below.isEmpty() && !isNumeric;
      } else if (isNumeric
          && UNIT.matcher(cell).matches()
          && (cell.equals("-") || !ValueParser.DEFAULT.isNullValue(cell))) {
        units++;
        isPlain |= PLAINLY_A_UNIT.matcher(cell).matches();
        hasDash |= cell.equals("-");
      } else {
        return false;
      }
    }
    return lacksOthers ? isPlain || hasDash : isPlain && units > 1;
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

  /** Whether the first row is the upper of two headers, with gaps where its cells were merged. */
  private static boolean namesGroups(List<CsvRecord> rows) {
    return rows.size() > 2
        && !rows.get(0).hasValue()
        && rows.get(0).width() == rows.get(1).width()
        && rows.get(0).fields().stream().skip(1).anyMatch(String::isBlank)
        && rows.get(1).fields().stream().allMatch(HeaderDetector.IS_WORD)
        && !rows.get(1).hasValue()
        && HeaderDetector.hasTextAboveValues(rows.subList(1, rows.size()), cell -> true);
  }

  /** A spreadsheet pads a title with empty cells to the table's width. */
  private static boolean spansTable(CsvRecord row, int width) {
    long filled = row.cells().stream().filter(StringUtils::isNotBlank).count();
    return row.width() == width && (filled * 2 > width || !row.isBlankFrom(width - 1));
  }

  private static boolean isNumber(String cell) {
    return Numbers.canonical(cell, Notation.DECIMAL_POINT) != null
        || Numbers.canonical(cell, Notation.DECIMAL_COMMA) != null;
  }
}
