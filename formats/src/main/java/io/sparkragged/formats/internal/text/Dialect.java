package io.sparkragged.formats.internal.text;

import java.io.Serializable;
import java.util.Map;

/**
 * How a delimited file is cut into fields.
 *
 * @param padded whether spaces after a separator are no part of the field
 */
record Dialect(String separator, char quote, char escape, char comment, boolean padded)
    implements Serializable {
  /** Spark's way to say that there is no such character. */
  static final char NONE = 0;

  static Dialect of(String separator, char escape, TextOptions options) {
    char quote = character(options, "quote", '"');
    return new Dialect(
        separator,
        quote,
        character(options, "escape", escape == '"' ? quote : escape),
        character(options, "comment", NONE),
        options.flag("ignoreLeadingWhiteSpace").orElse(true));
  }

  Map<String, String> sparkOptions() {
    return Map.of(
        "sep", separator.replace("\\", "\\\\"),
        "quote", String.valueOf(quote),
        "escape", String.valueOf(escape),
        "ignoreLeadingWhiteSpace", String.valueOf(padded));
  }

  private static char character(TextOptions options, String name, char otherwise) {
    return options.get(name).map(text -> text.isEmpty() ? NONE : text.charAt(0)).orElse(otherwise);
  }
}
