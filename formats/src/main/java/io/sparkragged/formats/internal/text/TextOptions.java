package io.sparkragged.formats.internal.text;

import io.sparkragged.formats.internal.Options;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.text.DecimalFormatSymbols;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The user's read options, under names in any letter case. They win over what is detected. */
public final class TextOptions implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int DEFAULT_MAX_RECORD_CHARS = 1 << 26;

  private final TreeMap<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private final boolean marksFaults;

  /**
   * Checks the options that this package reads itself.
   *
   * @param marksFaults whether a malformed record becomes a row with a fault, for {@code
   *     --bad-rows}
   * @throws IllegalArgumentException if one has a value that it cannot take
   */
  public TextOptions(Map<String, String> given, boolean marksFaults) {
    options.putAll(given);
    this.marksFaults = marksFaults;
    require("maxRecordChars", "[1-9]\\d{0,8}", "a number of characters from 1 to 999999999");
    require("decimal", "[.,]", "'.' or ','");
    require("skipLines", "\\d{1,6}", "a number of lines");
    require("mode", "FAILFAST|PERMISSIVE|DROPMALFORMED", "FAILFAST, PERMISSIVE or DROPMALFORMED");
    for (String name :
        List.of(
            "header",
            "inferSchema",
            "skipUnits",
            "skipTotals",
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
    get("timeZone").ifPresent(TextOptions::zone);
  }

  /** Refuses a misspelt option of the format {@code csv} or {@code json}. */
  public void requireKnown(String format) {
    List<String> own =
        List.of(
            "decimal",
            "skipLines",
            "skipUnits",
            "skipTotals",
            "maxRecordChars",
            "truncateTimes",
            "inferSchema",
            "nullValue");
    Options.requireKnown(
        format,
        options.keySet(),
        Stream.concat(own.stream(), Options.ofSpark(format).stream()).toList());
  }

  public Map<String, String> all() {
    return options;
  }

  /** The options for a parser of Spark's that is given decoded records, one at a time. */
  public Map<String, String> forRecords() {
    Map<String, String> copy = new TreeMap<>(options);
    copy.keySet().removeIf(name -> name.matches("(?i)encoding|charset|multiLine|lineSep"));
    return copy;
  }

  /** The value under the first of these names that has one. */
  public Optional<String> get(String... names) {
    return Arrays.stream(names).map(options::get).filter(Objects::nonNull).findFirst();
  }

  public Optional<Boolean> flag(String name) {
    return get(name).map(Boolean::parseBoolean);
  }

  Optional<Charset> encoding() {
    return get("encoding", "charset").map(Charset::forName);
  }

  public boolean marksFaults() {
    return marksFaults;
  }

  public int maxRecordChars() {
    return get("maxRecordChars").map(Integer::parseInt).orElse(DEFAULT_MAX_RECORD_CHARS);
  }

  public boolean failsFast() {
    return hasMode("FAILFAST");
  }

  public boolean dropsMalformed() {
    return hasMode("DROPMALFORMED");
  }

  public List<String> datePatterns() {
    return Stream.of("timestampFormat", "timestampNTZFormat", "dateFormat")
        .flatMap(name -> get(name).stream())
        .toList();
  }

  /** The decimal mark that the user has given, directly or by a locale. */
  public Optional<Character> decimalMark() {
    Optional<Locale> locale =
        get("locale").map(tag -> Locale.forLanguageTag(tag.replace('_', '-')));
    return get("decimal")
        .map(mark -> mark.charAt(0))
        .or(() -> locale.map(one -> DecimalFormatSymbols.getInstance(one).getDecimalSeparator()));
  }

  /** What ends a line besides LF, CRLF and CR. */
  public Optional<String> customLineEnd() {
    return get("lineSep").filter(end -> !end.matches("[\r\n]*"));
  }

  public static ZoneId zone(String name) {
    return ZoneId.of(name, ZoneId.SHORT_IDS);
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
