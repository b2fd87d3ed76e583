package io.sparkragged.formats.internal.text.csv;

import io.sparkragged.formats.internal.text.Encodings;
import io.sparkragged.formats.internal.text.TextException;
import io.sparkragged.formats.internal.text.TextFile;
import io.sparkragged.formats.internal.text.TextOptions;
import io.sparkragged.formats.internal.text.values.ColumnStats;
import io.sparkragged.formats.internal.text.values.TableStats;
import io.sparkragged.formats.internal.text.values.ValueParser;
import java.io.IOException;
import java.io.Reader;
import java.io.Serializable;
import java.nio.charset.Charset;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The first pass over a delimited file: checks every row, and gathers what the cells say about the
 * columns' types. A sample would not do: a log in order of time can leave its dates ambiguous for
 * twelve days.
 */
final class CsvStats implements Serializable {
  private static final long serialVersionUID = 1;

  final String encoding;
  final CsvLayout layout;
  final TableStats columns = new TableStats();

  /** Whether spaces around a cell were dropped. */
  boolean hasPadding;

  /** False if a record spans lines, or if a bad row or the totals need the number of a line. */
  boolean splittable = true;

  private long malformedRows;
  private boolean hasStrayQuotes;
  private boolean suspectsBackslashes;
  private transient @Nullable TextException error;
  private transient @Nullable CsvRecord lastRow;

  private CsvStats(TextFile file, Charset charset, CsvLayout layout) throws IOException {
    this.encoding = charset.name();
    this.layout = layout;
    try (Reader text = Encodings.decode(file, charset, layout.dialect().options().marksFaults())) {
      addRows(file, new CsvRecordReader(text, layout.dialect()));
    }
  }

  /** A {@link TextChecks.Check}. */
  static @Nullable CsvStats of(TextFile file, Charset charset, CsvSniffer sniffer)
      throws IOException {
    CsvStats stats = new CsvStats(file, charset, sniffer.sniff(file, charset, false));
    if (!file.isWhole()) {
      // A quote that looks unclosed in a part of a file may be closed in the next part.
      boolean sure = stats.error == null && !stats.hasStrayQuotes && !stats.suspectsBackslashes;
      return sure && stats.splittable && stats.totals(file, charset) == null ? stats : null;
    }
    if (stats.suspectsBackslashes) {
      // Most programs double a quote inside quotes, but Spark and MySQL put a backslash before it.
      CsvStats escaped = new CsvStats(file, charset, sniffer.sniff(file, charset, true));
      stats = escaped.malformedRows < stats.malformedRows ? escaped : stats;
    }
    if (stats.error != null) {
      throw stats.error;
    }
    CsvRecord totals = stats.totals(file, charset);
    if (totals != null) {
      stats = new CsvStats(file, charset, stats.layout.without(totals));
      stats.splittable = false;
    }
    return stats;
  }

  private @Nullable CsvRecord totals(TextFile file, Charset charset) throws IOException {
    CsvRecord last = file.end() >= file.length() ? lastRow : null;
    return last != null && Totals.areIn(last, file, charset, layout) ? last : null;
  }

  /** Adds a later part of the same file. */
  void addAll(CsvStats part) {
    hasPadding |= part.hasPadding;
    columns.addAll(part.columns);
  }

  private void addRows(TextFile file, CsvRecordReader records) throws IOException {
    TextOptions options = layout.dialect().options();
    ValueParser values = ValueParser.of(options);
    ColumnStats[] stats = layout.names().stream().map(columns::column).toArray(ColumnStats[]::new);
    for (CsvRecord row; (row = layout.nextRow(records, file)) != null; ) {
      lastRow = row;
      String fault = layout.faultOf(row);
      if (fault != null) {
        malformedRows++;
        hasStrayQuotes |= row.fault() != null;
        suspectsBackslashes |= row.text().contains("\\");
        splittable &= !options.marksFaults();
        if (options.failsFast() && !options.marksFaults()) {
          error = CsvLayout.malformed(file, row, fault);
          return;
        } else if (options.marksFaults() || options.dropsMalformed()) {
          continue;
        }
      }
      if (records.sawQuotedLineBreak() && !file.isWhole()) {
        // The file will be checked as a whole.
        break;
      }
      hasPadding = hasPadding || (fault == null && isPadded(row));
      int width = layout.isRowOfNulls(row) ? 0 : Math.min(row.width(), stats.length);
      for (int i = 0; i < width; i++) {
        if (row.cells() instanceof RegularCells cells) {
          cells.addTo(stats[i], i, values);
        } else {
          stats[i].add(row.cells().get(i), values);
        }
      }
    }
    splittable &= !records.sawQuotedLineBreak();
  }

  /** Whether the record has more spaces than its cells and separators account for. */
  private boolean isPadded(CsvRecord row) {
    if (row.cells() instanceof RegularCells) {
      return false;
    }
    int spare = spaces(row.text()) - (row.width() - 1) * spaces(layout.dialect().separator());
    for (int i = 0; spare > 0 && i < row.width(); i++) {
      spare -= spaces(StringUtils.defaultString(row.cells().get(i)));
    }
    return spare > 0;
  }

  /** univocity takes every control character for a space. */
  private static int spaces(String text) {
    int count = 0;
    for (int i = 0; i < text.length(); i++) {
      count += text.charAt(i) <= ' ' ? 1 : 0;
    }
    return count;
  }
}
