package io.sparkragged.formats.internal.text;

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
  private static final int SLACK = 4;
  private static final int MOST_FIELDS = 1 << 20;
  private static final String NEVER_CLOSED = "opens a quote that is never closed";

  /**
   * A record, which has no fields if its line is empty.
   *
   * @param number its first line, from 1
   * @param hasEmptyString whether a field is a pair of quotes and no more
   * @param fault what is wrong with its quotes
   */
  record Line(
      List<String> fields,
      long number,
      boolean startsQuoted,
      boolean hasEmptyString,
      @Nullable String fault) {
    boolean isBlank() {
      return fault == null && fields.stream().allMatch(String::isBlank);
    }

    /** Gives the record a fault if a part of it could not be decoded. */
    Line checkingBytes() {
      return fields.stream().anyMatch(Encodings::isDamaged)
          ? new Line(fields, number, startsQuoted, hasEmptyString, Encodings.DAMAGED)
          : this;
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
  private final int longestRecord;

  /** Holds the whole of the current record, from {@link #start} on. */
  private char[] buffer = new char[1 << 14];

  private final StringBuilder field = new StringBuilder();
  private int start;
  private int length;
  private int position;
  private int limit;
  private long lineNumber = 1;
  private long recordLine;
  private final Set<LineEnd> lineEnds = EnumSet.noneOf(LineEnd.class);
  private boolean sawQuotedLineBreak;
  private boolean sawPadding;
  private boolean hasEmptyString;
  private @Nullable String fault;

  CsvScanner(Reader text, Dialect dialect, int longestRecord) {
    this.longestRecord = longestRecord;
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

  /** The last record as the file has it, without its line end. */
  String recordText() {
    return new String(buffer, start, length);
  }

  /** The next record, or null at the end. */
  @Nullable Line next() throws IOException {
    start = position;
    if (peek() == END) {
      return null;
    }
    long number = lineNumber;
    recordLine = number;
    boolean startsQuoted = isAt(dialect.quote());
    List<String> fields = new ArrayList<>();
    fault = null;
    hasEmptyString = false;
    if (isAt(dialect.comment())) {
      skipToLineEnd();
    }
    for (boolean more = !isAtLineEnd(); more; ) {
      more = readField();
      if (fields.size() < MOST_FIELDS) {
        fields.add(field.toString());
      } else if (fault == null) {
        fault = "has more than " + MOST_FIELDS + " fields";
      }
    }
    if (fault != null && lineNumber > number) {
      // A stray quote is the likely cause, so the lines that it took in are records of their own.
      fault = fault.equals(NEVER_CLOSED) ? fault : "opens a quote that is not closed properly";
      lineNumber = number;
      position = start;
      skipToLineEnd();
    }
    sawQuotedLineBreak |= lineNumber > number;
    length = position - start;
    if (length > longestRecord) {
      throw TextOptions.tooLong(number, longestRecord);
    }
    if (peek() != END) {
      readLineEnd();
    }
    lineNumber++;
    return new Line(fields, number, startsQuoted, hasEmptyString, fault);
  }

  private void skipToLineEnd() throws IOException {
    while (!isAtLineEnd()) {
      position++;
    }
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
      if (!readQuoted()) {
        fault = NEVER_CLOSED;
        return false;
      }
    }
    int quotedLength = field.length();
    boolean separated = readToSeparator();
    if (quoted && field.substring(quotedLength).isBlank()) {
      field.setLength(quotedLength);
    } else if (quoted && fault == null) {
      fault = "has text after a closing quote";
    }
    hasEmptyString |= quoted && field.isEmpty();
    sawPadding |=
        !quoted && !field.isEmpty() && (padded || field.charAt(field.length() - 1) <= ' ');
    return separated;
  }

  private boolean readToSeparator() throws IOException {
    String separator = dialect.separator();
    char last = separator.charAt(separator.length() - 1);
    int earliest = field.length();
    while (!isAtLineEnd()) {
      char next = buffer[position++];
      field.append(next);
      int from = field.length() - separator.length();
      if (next == last && from >= earliest && field.indexOf(separator, from) == from) {
        field.setLength(from);
        return true;
      }
    }
    return false;
  }

  /** Tells whether the quote is closed, within the longest record. */
  private boolean readQuoted() throws IOException {
    while (peek() != END && position - start <= longestRecord) {
      char next = buffer[position++];
      if (next == dialect.escape() && (isAt(dialect.quote()) || isAt(dialect.escape()))) {
        next = buffer[position++];
      } else if (next == dialect.quote()) {
        return true;
      } else if (next == '\n' || (next == '\r' && !isAt('\n'))) {
        lineNumber++;
      }
      field.append(next);
    }
    return false;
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
      refill();
    }
    return position < limit ? buffer[position] : END;
  }

  private void refill() throws IOException {
    int held = position - start;
    // The slack is for the line end, and for what it takes to see that a quote is open too long.
    int room = longestRecord + SLACK;
    if (held >= room) {
      throw TextOptions.tooLong(recordLine, longestRecord);
    }
    char[] target = held == buffer.length ? new char[(int) Math.min(2L * held, room)] : buffer;
    if (start > 0 || held == buffer.length) {
      System.arraycopy(buffer, start, target, 0, held);
    }
    buffer = target;
    start = 0;
    position = held;
    limit = held + Math.max(0, text.read(buffer, held, buffer.length - held));
  }
}
