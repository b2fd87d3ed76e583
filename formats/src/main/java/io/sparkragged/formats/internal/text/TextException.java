package io.sparkragged.formats.internal.text;

import org.apache.commons.lang3.StringUtils;

/** A text file cannot be read without a guess or a loss. The message is the whole report. */
public final class TextException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int LONGEST_QUOTE = 80;

  private final boolean ofOneValue;

  public TextException(String message) {
    this(message, false);
  }

  private TextException(String message, boolean ofOneValue) {
    super(message);
    this.ofOneValue = ofOneValue;
  }

  /** A fault that {@code --bad-rows} can set aside with its row. */
  public static TextException ofOneValue(String message) {
    return new TextException(message, true);
  }

  /** Whether one value is at fault, and the rest of the input may be valid. */
  public boolean isOfOneValue() {
    return ofOneValue;
  }

  public static String quote(String text) {
    return "'" + StringUtils.abbreviate(text.strip(), LONGEST_QUOTE) + "'";
  }
}
