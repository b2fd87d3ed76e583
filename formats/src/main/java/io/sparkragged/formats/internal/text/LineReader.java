package io.sparkragged.formats.internal.text;

import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads lines that end in LF, CRLF or CR, and never holds more than a limit. The line readers of
 * Java and Hadoop will not do: they drop the line ends, which are data inside CSV's quotes, and
 * they cannot go back when a quote turns out to be a stray one.
 */
public final class LineReader {
  private final Reader text;
  private final int maxChars;
  private char[] buffer = new char[1 << 14];
  private int filled;
  private long number;
  private int extraLines;

  /** Where the current record starts in the buffer. */
  private int start;

  /** The lengths of the record and of its first line, without the last line end. */
  private int length;

  private int firstLength;

  /** What was read last into the buffer, since a string is searched many characters at a time. */
  private String latest = "";

  /** The first LF and CR in the buffer from {@link #searched} on, or -1 before the first search. */
  private int nextLineFeed = -1;

  private int nextReturn = -1;
  private int searched;

  public LineReader(Reader text, int maxChars) {
    this.text = text;
    this.maxChars = maxChars;
  }

  /** Starts a new record and returns its first line, or null at the end of the text. */
  public @Nullable String next() throws IOException {
    int from = number == 0 ? 0 : afterLineEnd();
    start += from;
    number += 1 + extraLines;
    extraLines = 0;
    String line = lineAt(0);
    firstLength = length;
    if (length > maxChars) {
      throw new TooLongException(number, maxChars);
    }
    return line;
  }

  /** Adds the next line to the record and returns it, or null at the end or past the limit. */
  public @Nullable String extend() throws IOException {
    extraLines++;
    return lineAt(afterLineEnd());
  }

  /** Cuts the record back to its first line, so that the other lines will be read again. */
  public void rewind() {
    length = firstLength;
    extraLines = 0;
  }

  /** The record's lines, with the line ends between them. */
  public String record() {
    return new String(buffer, start, length);
  }

  /** The number of the record's first line, from 1. */
  public long number() {
    return number;
  }

  private @Nullable String lineAt(int from) throws IOException {
    for (length = from; length <= maxChars && has(length); ) {
      int end = (int) Math.min(filled, (long) start + maxChars + 1);
      int lineEnd = findLineEnd(start + length, end);
      length = lineEnd - start;
      if (lineEnd < end) {
        return new String(buffer, start + from, length - from);
      }
    }
    return length == from || length > maxChars
        ? null
        : new String(buffer, start + from, length - from);
  }

  private int findLineEnd(int from, int to) {
    if (from < searched) {
      int at = from;
      while (at < to && buffer[at] != '\n' && buffer[at] != '\r') {
        at++;
      }
      return at;
    }
    searched = from;
    nextLineFeed = nextLineFeed < from ? find('\n', from) : nextLineFeed;
    nextReturn = nextReturn < from ? find('\r', from) : nextReturn;
    return Math.min(to, Math.min(nextLineFeed, nextReturn));
  }

  private int find(char wanted, int from) {
    int offset = filled - latest.length();
    int at = latest.indexOf(wanted, from - offset);
    return at < 0 ? filled : offset + at;
  }

  private int afterLineEnd() throws IOException {
    if (!has(length)) {
      return length;
    }
    boolean crlf =
        buffer[start + length] == '\r' && has(length + 1) && buffer[start + length + 1] == '\n';
    return length + (crlf ? 2 : 1);
  }

  /** Whether the text has a character at this offset from the record's start. */
  private boolean has(int offset) throws IOException {
    return start + offset < filled || fill();
  }

  private boolean fill() throws IOException {
    if (start > 0) {
      filled -= start;
      System.arraycopy(buffer, start, buffer, 0, filled);
      start = 0;
    } else if (filled == buffer.length) {
      // The 2 are for a CRLF after the longest record.
      buffer = Arrays.copyOf(buffer, (int) Math.min(2L * filled, maxChars + 2));
    }
    int read = text.read(buffer, filled, buffer.length - filled);
    latest = new String(buffer, filled, Math.max(0, read));
    searched = filled;
    nextLineFeed = -1;
    nextReturn = -1;
    filled += latest.length();
    return read > 0;
  }

  /** A record is longer than {@link TextOptions#maxRecordChars}. */
  public static final class TooLongException extends IOException {
    private static final long serialVersionUID = 1;

    public TooLongException(long line, int maxChars) {
      super(
          "the record at line %d is longer than the %d characters that --read-option maxRecordChars allows"
              .formatted(line, maxChars));
    }
  }
}
