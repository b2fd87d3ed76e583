package io.sparkragged.internal.text;

import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Cuts delimited text into records, to sniff and to check it. Spark's parser cannot do that: it
 * takes a stray quote without a word, and lets one that is never closed swallow the rest of a file.
 */
final class CsvScanner {
  private static final int END = -1;
  private static final int LONGEST_FIELD = 1 << 26;

  /**
   * A record, which has no fields if its line is empty.
   *
   * @param number its first line, from 1
   * @param fault what is wrong with its quotes
   */
  record Line(List<String> fields, long number, boolean startsQuoted, @Nullable String fault) {
    boolean isBlank() {
      return fault == null && fields.stream().allMatch(String::isBlank);
    }

    int width() {
      return fault == null ? fields.size() : 0;
    }
  }

  enum LineEnd {
    LF("\n"),
    CRLF("\r\n"),
    CR("\r");

    final String text;

    LineEnd(String text) {
      this.text = text;
    }
  }

  private final Reader text;
  private final Dialect dialect;
  private final char[] buffer = new char[1 << 14];
  private final StringBuilder field = new StringBuilder();
  private int position;
  private int limit;
  private long lineNumber = 1;
  private final Set<LineEnd> lineEnds = EnumSet.noneOf(LineEnd.class);
  private boolean sawQuotedLineBreak;
  private boolean sawPadding;
  private @Nullable String fault;

  CsvScanner(Reader text, Dialect dialect) {
    this.text = text;
    this.dialect = dialect;
  }

  boolean sawQuotedLineBreak() {
    return sawQuotedLineBreak;
  }

  /** Whether a field without quotes had spaces around it. */
  boolean sawPadding() {
    return sawPadding;
  }

  /** What the records so far ended with. */
  Set<LineEnd> lineEnds() {
    return lineEnds;
  }

  /** The next record, or null at the end. */
  @Nullable Line next() throws IOException {
    if (peek() == END) {
      return null;
    }
    long number = lineNumber;
    boolean startsQuoted = isAt(dialect.quote());
    List<String> fields = new ArrayList<>();
    fault = null;
    if (isAt(dialect.comment())) {
      while (!isAtLineEnd()) {
        position++;
      }
    }
    for (boolean more = !isAtLineEnd(); more; ) {
      more = readField();
      fields.add(field.toString());
    }
    if (peek() != END) {
      readLineEnd();
    }
    lineNumber++;
    return new Line(fields, number, startsQuoted, fault);
  }

  /** Tells whether a separator ended the field. */
  private boolean readField() throws IOException {
    field.setLength(0);
    boolean padded = false;
    while (dialect.padded() && isAtSpace()) {
      position++;
      padded = true;
    }
    boolean quoted = isAt(dialect.quote());
    if (quoted) {
      position++;
      readQuoted();
    }
    int start = field.length();
    boolean separated = readToSeparator();
    if (quoted && field.substring(start).isBlank()) {
      field.setLength(start);
    } else if (quoted && fault == null) {
      fault = "has text after a closing quote";
    }
    sawPadding |=
        !quoted && !field.isEmpty() && (padded || field.charAt(field.length() - 1) <= ' ');
    return separated;
  }

  private boolean readToSeparator() throws IOException {
    String separator = dialect.separator();
    char last = separator.charAt(separator.length() - 1);
    int start = field.length();
    while (!isAtLineEnd()) {
      char next = buffer[position++];
      field.append(next);
      int from = field.length() - separator.length();
      if (next == last && from >= start && field.indexOf(separator, from) == from) {
        field.setLength(from);
        return true;
      }
    }
    return false;
  }

  private void readQuoted() throws IOException {
    while (peek() != END && field.length() < LONGEST_FIELD) {
      char next = buffer[position++];
      if (next == dialect.escape() && (isAt(dialect.quote()) || isAt(dialect.escape()))) {
        next = buffer[position++];
      } else if (next == dialect.quote()) {
        return;
      } else if (next == '\n' || (next == '\r' && !isAt('\n'))) {
        lineNumber++;
        sawQuotedLineBreak = true;
      }
      field.append(next);
    }
    fault = "opens a quote that is never closed";
  }

  private void readLineEnd() throws IOException {
    if (buffer[position++] == '\n') {
      lineEnds.add(LineEnd.LF);
    } else if (isAt('\n')) {
      position++;
      lineEnds.add(LineEnd.CRLF);
    } else {
      lineEnds.add(LineEnd.CR);
    }
  }

  /** Spark's parser takes every control character for a space. */
  private boolean isAtSpace() throws IOException {
    return !isAtLineEnd() && peek() <= ' ' && !isAt(dialect.separator().charAt(0));
  }

  private boolean isAtLineEnd() throws IOException {
    int next = peek();
    return next == END || next == '\n' || next == '\r';
  }

  private boolean isAt(char wanted) throws IOException {
    return wanted != Dialect.NONE && peek() == wanted;
  }

  private int peek() throws IOException {
    if (position == limit) {
      position = 0;
      limit = Math.max(0, text.read(buffer));
    }
    return position < limit ? buffer[position] : END;
  }
}
