package io.sparkragged.formats.internal.text;

import java.io.IOException;
import org.apache.commons.lang3.StringUtils;

/** A text file cannot be read without a guess or a loss. The message is the whole report. */
public final class TextException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int LONGEST_QUOTE = 80;

  private final boolean ofOneValue;

  TextException(String message) {
    this(message, false);
  }

  private TextException(String message, boolean ofOneValue) {
    super(message);
    this.ofOneValue = ofOneValue;
  }

  static TextException ofOneValue(String message) {
    return new TextException(message, true);
  }

  static TextException unreadable(TextFile file, IOException failure) {
    return new TextException("Cannot read " + file + ": " + failure.getMessage());
  }

  /** Whether the rest of the input may be sound, so that only this value's row need go. */
  public boolean isOfOneValue() {
    return ofOneValue;
  }

  static String quote(String text) {
    return "'" + StringUtils.abbreviate(text.strip(), LONGEST_QUOTE) + "'";
  }
}
