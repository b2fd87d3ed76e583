package io.sparkragged.formats.internal.text;

import io.sparkragged.formats.internal.text.CsvScanner.Line;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Tells the rows above a header, such as a title or the details of an export, from the table. */
final class Titles {
  private Titles() {}

  /**
   * How many of these rows, none of them blank, come before the header. In doubt that is 0: a title
   * taken for the header gives an error, but a header taken for a title would lose a row.
   */
  static int count(List<Line> rows) {
    int width = usualWidth(rows);
    int header = 0;
    while (header < rows.size() && !fillsTable(rows.get(header), width)) {
      header++;
    }
    if (header == 0 || header == rows.size() || CsvSniffer.hasValue(rows.get(header))) {
      return 0;
    }
    Line above = rows.get(header - 1);
    boolean setApart =
        above.number() + 1 < rows.get(header).number()
            || above.width() == width
            || above.fields().get(0).startsWith("#");
    return setApart || rows.stream().skip(header + 1).anyMatch(CsvSniffer::hasValue) ? header : 0;
  }

  /** The commonest number of fields above 1, and of two such the one that comes first. */
  private static int usualWidth(List<Line> rows) {
    Map<Integer, Integer> counts = new LinkedHashMap<>();
    rows.stream()
        .filter(row -> row.width() > 1)
        .forEach(row -> counts.merge(row.width(), 1, Integer::sum));
    return counts.entrySet().stream()
        .reduce((first, second) -> second.getValue() > first.getValue() ? second : first)
        .map(Map.Entry::getKey)
        .orElse(-1);
  }

  /** A spreadsheet pads a title with empty cells to the table's width. */
  private static boolean fillsTable(Line row, int width) {
    long filled = row.fields().stream().filter(field -> !field.isBlank()).count();
    return row.width() == width && (filled * 2 > width || !row.fields().get(width - 1).isBlank());
  }
}
