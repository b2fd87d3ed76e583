package io.sparkragged.internal.text;

import org.apache.commons.lang3.StringUtils;

/** A text file cannot be read without a guess or a loss. The message is the whole report. */
public final class TextException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int LONGEST_QUOTE = 80;

  TextException(String message) {
    super(message);
  }

  static String quote(String text) {
    return "'" + StringUtils.abbreviate(text.strip(), LONGEST_QUOTE) + "'";
  }
}
