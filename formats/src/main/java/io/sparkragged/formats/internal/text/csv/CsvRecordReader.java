package io.sparkragged.formats.internal.text.csv;

import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import com.univocity.parsers.csv.UnescapedQuoteHandling;
import io.sparkragged.formats.internal.text.Encodings;
import io.sparkragged.formats.internal.text.LineReader;
import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of delimited text. univocity cuts them into cells, but is given a line at a
 * time: on its own, it would let a quote that is never closed swallow the rest of the file.
 */
final class CsvRecordReader {
  /** Stands for null inside univocity, which takes a real null for "not parsed yet". */
  private static final String NO_TEXT = "\0no text\0";

  private final LineReader lines;
  private final String separator;
  private final char quote;
  private final int maxColumns;
  private final boolean marksFaults;
  private final CsvParser strict;
  private final CsvParser lenient;
  private boolean sawQuotedLineBreak;

  CsvRecordReader(Reader text, CsvDialect dialect) {
    CsvParserSettings settings = dialect.settings();
    settings.setNullValue(NO_TEXT);
    lines = new LineReader(text, dialect.options().maxRecordChars());
    separator = dialect.separator();
    quote = settings.getFormat().getQuote();
    maxColumns = settings.getMaxColumns();
    marksFaults = dialect.options().marksFaults();
    lenient = new CsvParser(settings.clone());
    if (dialect.options().get("unescapedQuoteHandling").isEmpty()) {
      settings.setUnescapedQuoteHandling(UnescapedQuoteHandling.RAISE_ERROR);
    }
    strict = new CsvParser(settings);
  }

  boolean sawQuotedLineBreak() {
    return sawQuotedLineBreak;
  }

  /** The next record, or null at the end. A malformed record is always a single line. */
  @Nullable CsvRecord next() throws IOException {
    String line = lines.next();
    if (line == null) {
      return null;
    }
    String fault = "has text after a closing quote";
    try {
      String[] cells = split(line);
      if (!endsInsideQuotes(cells)) {
        return record(line, cells, null);
      }
      fault = "opens a quote that is not closed properly";
      for (String more = lines.extend(); more != null; more = lines.extend()) {
        // Each line is tried alone, as the rest of a quoted cell, so that the time stays linear.
        if (more.indexOf(quote) >= 0 && !endsInsideQuotes(split(quote + "x" + more))) {
          sawQuotedLineBreak = true;
          return record(lines.record(), split(lines.record()), null);
        }
      }
      fault = "opens a quote that is never closed";
    } catch (TextParsingException malformed) {
      // The lenient parser throws again unless a quote is the cause.
    }
    lines.rewind();
    try {
      return record(line, split(lenient, line), fault);
    } catch (TextParsingException tooLarge) {
      fault = "has more than %d fields, or a longer one than maxCharsPerColumn allows";
      return record(line, new String[] {line}, fault.formatted(maxColumns));
    }
  }

  private String[] split(String line) {
    return split(strict, line + "\n");
  }

  /** A blank line or a comment has no cells. */
  private String[] split(CsvParser parser, String line) {
    if (line.isBlank()) {
      return new String[0];
    } else if (line.charAt(0) <= ' ') {
      // With some settings, univocity runs off its buffer when it trims a first cell of spaces.
      return ArrayUtils.remove(split(parser, "x" + separator + line), 0);
    }
    return ArrayUtils.nullToEmpty(parser.parseLine(line));
  }

  /** Only an open quote takes in the line end that {@link #split} adds. */
  private static boolean endsInsideQuotes(String[] cells) {
    return cells.length > 0 && cells[cells.length - 1].endsWith("\n");
  }

  private CsvRecord record(String text, @Nullable String[] cells, @Nullable String fault) {
    for (int i = 0; i < cells.length; i++) {
      cells[i] = NO_TEXT.equals(cells[i]) ? null : cells[i];
    }
    boolean damaged = marksFaults && Encodings.isDamaged(text);
    return new CsvRecord(
        lines.number(), text, Arrays.asList(cells), damaged ? Encodings.DAMAGED : fault);
  }
}
