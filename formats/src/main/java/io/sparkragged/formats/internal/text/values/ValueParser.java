package io.sparkragged.formats.internal.text.values;

import io.sparkragged.formats.internal.text.DatePatterns;
import io.sparkragged.formats.internal.text.TextOptions;
import java.io.Serializable;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Parses the text of one value, as the read options say.
 *
 * @param nullValue the user's word for NULL, which then is the only one
 * @param truncatesTimes whether times are to be rounded down to microseconds
 * @param numbersMayBeDates whether a pattern, such as {@code yyyyMMdd}, can make a date of a number
 * @param hasOrdinaryPatterns whether {@link DatePatterns#isOrdinary} holds for all patterns
 */
public record ValueParser(
    @Nullable String nullValue,
    List<String> datePatterns,
    @Nullable Notation dateOrder,
    boolean truncatesTimes,
    boolean numbersMayBeDates,
    boolean hasOrdinaryPatterns)
    implements Serializable {
  public static final ValueParser DEFAULT = new ValueParser(null, List.of(), null, false);

  private static final Set<String> MARKERS = Set.of("NULL", "null", "\\N", "#N/A", "<NA>");

  private static final Set<String> WORDS =
      Set.of("null", "na", "n/a", "none", "nil", "nan", "nat", "-", "?");

  private static final int LONGEST_WORD = 4;

  ValueParser(
      @Nullable String nullValue,
      List<String> datePatterns,
      @Nullable Notation dateOrder,
      boolean truncatesTimes) {
    this(
        nullValue,
        datePatterns,
        dateOrder,
        truncatesTimes,
        datePatterns.stream().anyMatch(DatePatterns::mayMatchNumber),
        datePatterns.stream().allMatch(DatePatterns::isOrdinary));
  }

  /** Date patterns that agree on an order settle it for every date, with or without a time. */
  public static ValueParser of(TextOptions options) {
    List<Notation> orders =
        options.datePatterns().stream().flatMap(one -> orderOf(one).stream()).distinct().toList();
    return new ValueParser(
        options.get("nullValue").orElse(null),
        options.datePatterns(),
        orders.size() == 1 ? orders.get(0) : null,
        options.flag("truncateTimes").orElse(false));
  }

  /** For JSON, which has a null of its own: no word stands for NULL, unless the user names it. */
  public ValueParser withoutNullWords() {
    return nullValue == null ? new ValueParser("", datePatterns, dateOrder, truncatesTimes) : this;
  }

  /**
   * Whether a cell in a column of text is NULL. Only the user's word is, since any other may be
   * data.
   */
  public boolean isNullText(String text) {
    return text.equals(nullValue);
  }

  /** Whether the text is what a program writes for NULL. */
  public boolean isNullMarker(String text) {
    return nullValue == null ? isShortWord(text) && MARKERS.contains(text) : nullValue.equals(text);
  }

  /** Whether stripped text stands for NULL among numbers, dates, booleans or lists. */
  public boolean isNullValue(String text) {
    return text.isEmpty()
        || isNullMarker(text)
        || (nullValue == null
            && isShortWord(text)
            && WORDS.contains(text.toLowerCase(Locale.ROOT)));
  }

  /**
   * A number's canonical text, a date or time, or a boolean; null if the text cannot be read so.
   */
  public @Nullable Object read(String text, Notation notation) {
    return switch (notation) {
      case DAY_FIRST, MONTH_FIRST, YEAR_FIRST -> truncated(DateTimes.parse(text, notation, this));
      case DECIMAL_POINT, DECIMAL_COMMA -> Numbers.canonical(text, notation);
      case BOOLEAN ->
          (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))
              ? Boolean.valueOf(text)
              : null;
    };
  }

  /** Whether the text is a value, and so unlikely to be a column's name. */
  public boolean isValue(String text) {
    String stripped = text.strip();
    return ListParser.parse(stripped) != null
        || Arrays.stream(Notation.values()).anyMatch(notation -> read(stripped, notation) != null);
  }

  /** False if a range of the text, which is not empty, is surely not for {@link #isNullValue}. */
  boolean mayBeNull(String text, int from, int to) {
    return nullValue != null
        ? to - from == nullValue.length() && text.startsWith(nullValue, from)
        : to - from <= LONGEST_WORD && !PlainNumbers.isDigit(text.charAt(from));
  }

  private static boolean isShortWord(String text) {
    return text.length() <= LONGEST_WORD
        && !text.isEmpty()
        && !PlainNumbers.isDigit(text.charAt(0));
  }

  private static Optional<Notation> orderOf(String pattern) {
    String letters = DatePatterns.dateLetters(pattern);
    if (letters.matches("d+MM?y+")) {
      return Optional.of(Notation.DAY_FIRST);
    } else if (letters.matches("MM?d+y+")) {
      return Optional.of(Notation.MONTH_FIRST);
    }
    return letters.matches("yyMM?d+") ? Optional.of(Notation.YEAR_FIRST) : Optional.empty();
  }

  private @Nullable Temporal truncated(@Nullable Temporal dateTime) {
    return truncatesTimes && dateTime != null && dateTime.isSupported(ChronoField.MICRO_OF_SECOND)
        ? dateTime.with(
            ChronoField.NANO_OF_SECOND, 1000 * dateTime.getLong(ChronoField.MICRO_OF_SECOND))
        : dateTime;
  }
}
