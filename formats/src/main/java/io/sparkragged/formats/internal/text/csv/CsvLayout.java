package io.sparkragged.formats.internal.text.csv;

import io.sparkragged.formats.internal.text.Encodings;
import io.sparkragged.formats.internal.text.TextException;
import io.sparkragged.formats.internal.text.TextFile;
import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.CharacterCodingException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the start of a delimited file shows of its shape.
 *
 * @param names one for each cell of a row; none if the file is empty
 * @param headerWidth how many of the cells the header covers; any others must be empty
 * @param dataLine the records that start before this line are the header and what is above it
 * @param endLine the records from this line on are no data either, in a file that is read whole
 * @param skipped what those lines leave out without the user's asking
 * @param quotesEverything whether the file writes NULL as {@code ""}
 */
record CsvLayout(
    CsvDialect dialect,
    List<String> names,
    int headerWidth,
    boolean hasHeader,
    long dataLine,
    long endLine,
    Set<Decoration> skipped,
    boolean quotesEverything)
    implements Serializable {

  /** The name of a column that the header leaves without one, as in Spark. */
  static String defaultName(int position) {
    return "_c" + position;
  }

  CsvLayout without(CsvRecord totals) {
    Set<Decoration> all = EnumSet.of(Decoration.TOTALS);
    all.addAll(skipped);
    return new CsvLayout(
        dialect, names, headerWidth, hasHeader, dataLine, totals.line(), all, quotesEverything);
  }

  boolean isUnnamed(String name) {
    return hasHeader && name.equals(defaultName(names.indexOf(name)));
  }

  /** The next row of data in a file or a part of it, or null at the end. */
  @Nullable CsvRecord nextRow(CsvRecordReader records, TextFile file) throws IOException {
    for (CsvRecord record = records.next(); record != null; record = records.next()) {
      if (file.start() == 0 && record.line() < dataLine) {
        if (Encodings.DAMAGED.equals(record.fault())) {
          // A header cannot be set aside as a bad row.
          throw new CharacterCodingException();
        }
      } else if (record.line() >= endLine) {
        break;
      } else if (!record.isBlankFrom(0) || (!quotesEverything && record.cells().contains(""))) {
        return record;
      }
    }
    return null;
  }

  /** What is wrong with a row, or null. */
  @Nullable String faultOf(CsvRecord row) {
    if (row.fault() != null || (row.width() == names.size() && row.isBlankFrom(headerWidth))) {
      return row.fault();
    }
    return "has %d %s where the header has %d"
        .formatted(row.width(), row.width() == 1 ? "field" : "fields", headerWidth);
  }

  /** Whether this is how {@link CsvOutput} writes a row of only NULLs. */
  boolean isRowOfNulls(CsvRecord row) {
    // The first test spares most rows the copying of their cells.
    return row.text().indexOf('\\') >= 0
        && row.cells().contains(CsvOutput.ROW_OF_NULLS)
        && String.join("", row.fields()).equals(CsvOutput.ROW_OF_NULLS)
        && (quotesEverything || !row.cells().contains(""))
        && dialect.options().get("nullValue").isEmpty();
  }

  /** The error for a row that has this fault. */
  static TextException malformed(TextFile file, CsvRecord row, String fault) {
    String remedy =
        fault.contains("quote")
            ? "--read-option quote= if quotes mean nothing here"
            : "--read-option sep=TEXT, skipLines=N or mode=DROPMALFORMED";
    return new TextException(
        "In %s, line %d, %s, %s; mend it, or give %s"
            .formatted(file, row.line(), TextException.quote(row.text()), fault, remedy));
  }
}
