package io.sparkragged.formats.internal.text;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Reads lines without ever holding more of one than a limit. */
final class BoundedLines {
  private static final int START_CHARACTERS = 1024;

  private final BufferedReader text;
  private final int longest;
  private final StringBuilder line = new StringBuilder();
  private long number;
  private boolean afterReturn;

  BoundedLines(Reader text, int longest) {
    this.text = new BufferedReader(text);
    this.longest = longest;
  }

  /** The next line, or null at the end. */
  @Nullable String next() throws IOException {
    if (!advance()) {
      return null;
    }
    if (line.length() > longest) {
      throw TextOptions.tooLong(number, longest);
    }
    return line.toString();
  }

  /** The number of the last line that was read, from 1. */
  long number() {
    return number;
  }

  /** The start of the text, which stays unread. */
  String peekStart() throws IOException {
    char[] start = new char[START_CHARACTERS];
    text.mark(start.length + 1);
    int length = IOUtils.read(text, start);
    text.reset();
    return new String(start, 0, length);
  }

  /** Reads on to a line, and returns as much of it as the limit allows. */
  String startOf(long wanted) throws IOException {
    while (number < wanted && advance()) {
      // The earlier lines may be of any length.
    }
    return line.toString();
  }

  private boolean advance() throws IOException {
    line.setLength(0);
    int next = text.read();
    if (afterReturn && next == '\n') {
      next = text.read();
    }
    if (next < 0) {
      return false;
    }
    for (; next >= 0 && next != '\n' && next != '\r'; next = text.read()) {
      if (line.length() <= longest) {
        line.append((char) next);
      }
    }
    afterReturn = next == '\r';
    number++;
    return true;
  }
}
