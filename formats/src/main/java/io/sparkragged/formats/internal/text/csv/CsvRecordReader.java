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
import java.util.Collections;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of delimited text. univocity cuts those that are not {@link RegularCells}, but
 * is given a line at a time: on its own, it would let a quote that is never closed swallow the rest
 * of the file.
 */
final class CsvRecordReader {
  /** Stands for null inside univocity, which takes a real null for "not parsed yet". */
  private static final String NO_TEXT = "\0no text\0";

  /** Stands for the cells of a line that ends inside quotes. */
  static final List<@Nullable String> OPEN = Collections.singletonList("\n");

  private final LineReader lines;
  private final boolean joinsBlanks;
  private final char escape;
  private final RegularCells.@Nullable Splitter regular;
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
    separator = settings.getFormat().getDelimiterString();
    joinsBlanks = dialect.separator().equals(CsvDialect.BLANKS);
    escape = settings.getFormat().getQuoteEscape();
    regular =
        dialect.options().get("emptyValue", "charToEscapeQuoteEscaping").isPresent()
            ? null
            : new RegularCells.Splitter(settings);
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
      List<@Nullable String> cells = split(line);
      if (!endsInsideQuotes(cells)) {
        return record(line, cells, null);
      }
      fault = "opens a quote that is not closed properly";
      for (String more = lines.extend(); more != null; more = lines.extend()) {
        // Each line is tried alone, as the rest of a quoted cell, so that the time stays linear.
        if (more.indexOf(quote) >= 0 && !endsInsideQuotes(split(quote + "x" + more))) {
          sawQuotedLineBreak = true;
          String whole = lines.record();
          return record(whole, split(whole), null);
        }
      }
      fault = "opens a quote that is never closed";
    } catch (TextParsingException malformed) {
      // The lenient parser throws again unless a quote is the cause.
    }
    lines.rewind();
    try {
      return record(line, split(lenient, joined(line)), fault);
    } catch (TextParsingException tooLarge) {
      fault = "has more than %d fields, or a longer one than maxCharsPerColumn allows";
      return record(line, Collections.singletonList(line), fault.formatted(maxColumns));
    }
  }

  private List<@Nullable String> split(String line) {
    String text = joined(line);
    List<@Nullable String> cells = regular == null ? null : regular.split(text);
    return cells != null ? cells : split(strict, text + "\n");
  }

  /** A blank line or a comment has no cells. */
  private List<@Nullable String> split(CsvParser parser, String line) {
    if (line.isBlank()) {
      return List.of();
    } else if (line.charAt(0) <= ' ') {
      // With some settings, univocity runs off its buffer when it trims a first cell of spaces.
      List<@Nullable String> cells = split(parser, "x" + separator + line);
      return cells.subList(1, cells.size());
    }
    List<@Nullable String> cells = Arrays.asList(ArrayUtils.nullToEmpty(parser.parseLine(line)));
    Collections.replaceAll(cells, NO_TEXT, null);
    return cells;
  }

  /** Under {@link CsvDialect#BLANKS}, leaves one space between two cells and none at the ends. */
  private String joined(String line) {
    if (!joinsBlanks) {
      return line;
    }
    StringBuilder text = new StringBuilder(line.length());
    boolean isQuoted = false;
    boolean hasGap = false;
    boolean wasQuoted = false;
    for (int i = 0; i < line.length(); i++) {
      char next = line.charAt(i);
      if (next <= ' ' && !isQuoted) {
        hasGap = !text.isEmpty();
        wasQuoted = false;
        continue;
      }
      if (next == quote && (wasQuoted || hasGap || text.isEmpty())) {
        isQuoted = !isQuoted || (escape != quote && line.charAt(i - 1) == escape);
        wasQuoted = true;
      }
      (hasGap ? text.append(' ') : text).append(next);
      hasGap = false;
    }
    return text.toString();
  }

  /** Only an open quote takes in the line end that {@link #split} adds. */
  private static boolean endsInsideQuotes(List<@Nullable String> cells) {
    return !(cells instanceof RegularCells)
        && !cells.isEmpty()
        && StringUtils.defaultString(cells.get(cells.size() - 1)).endsWith("\n");
  }

  private CsvRecord record(String text, List<@Nullable String> cells, @Nullable String fault) {
    boolean damaged = marksFaults && Encodings.isDamaged(text);
    return new CsvRecord(lines.number(), text, cells, damaged ? Encodings.DAMAGED : fault);
  }
}
