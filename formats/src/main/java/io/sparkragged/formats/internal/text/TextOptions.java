package io.sparkragged.formats.internal.text;

import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.text.DecimalFormatSymbols;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The user's read options, under names in any letter case. They win over what is sniffed. */
public final class TextOptions implements Serializable {
  private static final long serialVersionUID = 1;
  private static final String LONGEST_RECORD = "maxRecordChars";
  private static final int DEFAULT_LONGEST_RECORD = 1 << 26;

  private final TreeMap<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private final boolean marksFaults;

  /**
   * Checks the options that this package reads itself.
   *
   * @param marksFaults whether a malformed record becomes a row with {@link Marks}
   * @throws IllegalArgumentException if one has a value that it cannot take
   */
  public TextOptions(Map<String, String> given, boolean marksFaults) {
    options.putAll(given);
    this.marksFaults = marksFaults;
    require(LONGEST_RECORD, "[1-9]\\d{0,8}", "a number of characters from 1 to 999999999");
    require("decimal", "[.,]", "'.' or ','");
    require("skipLines", "\\d{1,6}", "a number of lines");
    require("mode", "FAILFAST|PERMISSIVE|DROPMALFORMED", "FAILFAST, PERMISSIVE or DROPMALFORMED");
    for (String name :
        List.of(
            "header",
            "inferSchema",
            "ignoreLeadingWhiteSpace",
            "ignoreTrailingWhiteSpace",
            "truncateTimes")) {
      require(name, "true|false", "true or false");
    }
    for (String name : List.of("quote", "escape", "comment")) {
      require(name, ".?", "one character");
    }
    for (String name : List.of("sep", "delimiter")) {
      require(name, ".+", "at least one character");
    }
    if (marksFaults && !failsFast()) {
      throw new IllegalArgumentException(
          "mode=%s would hide the rows that --bad-rows is to keep; give only one of the two"
              .formatted(options.get("mode")));
    }
    String encoding = get("encoding", "charset").orElse("UTF-8");
    if (!encoding.matches("\\p{Alnum}[\\w.:-]*") || !Charset.isSupported(encoding)) {
      throw new IllegalArgumentException("Java knows no encoding '" + encoding + "'");
    }
    datePatterns().forEach(DatePatterns::formatter);
    get("timeZone").ifPresent(DateTimes::zone);
  }

  Map<String, String> all() {
    return options;
  }

  /** The value under the first of these names that has one. */
  Optional<String> get(String... names) {
    return Arrays.stream(names).map(options::get).filter(Objects::nonNull).findFirst();
  }

  Optional<Boolean> flag(String name) {
    return get(name).map(Boolean::parseBoolean);
  }

  Optional<Charset> encoding() {
    return get("encoding", "charset").map(Charset::forName);
  }

  boolean marksFaults() {
    return marksFaults;
  }

  int longestRecord() {
    return get(LONGEST_RECORD).map(Integer::parseInt).orElse(DEFAULT_LONGEST_RECORD);
  }

  static IOException tooLong(long line, int longest) {
    return new IOException(
        "the record at line %d is longer than the %d characters that --read-option %s allows"
            .formatted(line, longest, LONGEST_RECORD));
  }

  boolean failsFast() {
    return hasMode("FAILFAST");
  }

  boolean dropsMalformed() {
    return hasMode("DROPMALFORMED");
  }

  List<String> datePatterns() {
    return Stream.of("timestampFormat", "timestampNTZFormat", "dateFormat")
        .flatMap(name -> get(name).stream())
        .toList();
  }

  /** Patterns that agree settle the order of every date, with or without a time. */
  Optional<Reading> dateOrder() {
    List<Reading> orders =
        datePatterns().stream()
            .flatMap(pattern -> DatePatterns.order(pattern).stream())
            .distinct()
            .toList();
    return orders.size() == 1 ? Optional.of(orders.get(0)) : Optional.empty();
  }

  Optional<Reading> decimalMark() {
    return get("decimal")
        .map(mark -> mark.charAt(0))
        .or(() -> get("locale").map(TextOptions::decimalMarkOf))
        .map(mark -> mark == ',' ? Reading.DECIMAL_COMMA : Reading.DECIMAL_POINT);
  }

  private static char decimalMarkOf(String languageTag) {
    return DecimalFormatSymbols.getInstance(Locale.forLanguageTag(languageTag.replace('_', '-')))
        .getDecimalSeparator();
  }

  private boolean hasMode(String mode) {
    return get("mode").orElse("FAILFAST").equalsIgnoreCase(mode);
  }

  private void require(String name, String pattern, String expected) {
    String value = options.get(name);
    if (value != null && !value.matches("(?is)" + pattern)) {
      throw new IllegalArgumentException("%s takes %s, not '%s'".formatted(name, expected, value));
    }
  }
}
