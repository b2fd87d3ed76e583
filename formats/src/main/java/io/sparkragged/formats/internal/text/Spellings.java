package io.sparkragged.formats.internal.text;

import java.io.Serializable;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How an input spells NULL and dates, apart from the usual ways.
 *
 * @param nullValue the user's word for NULL, which then is the only one
 * @param truncatesTimes whether times are to be rounded down to microseconds
 */
record Spellings(
    @Nullable String nullValue,
    List<String> datePatterns,
    @Nullable Reading dateOrder,
    boolean truncatesTimes)
    implements Serializable {
  static final Spellings USUAL = new Spellings(null, List.of(), null, false);

  private static final Set<String> MARKERS = Set.of("NULL", "null", "\\N", "#N/A", "<NA>");

  private static final Set<String> WORDS =
      Set.of("null", "na", "n/a", "none", "nil", "nan", "nat", "-", "?");

  static Spellings of(TextOptions options) {
    return new Spellings(
        options.get("nullValue").orElse(null),
        options.datePatterns(),
        options.dateOrder().orElse(null),
        options.flag("truncateTimes").orElse(false));
  }

  /** For JSON, which has a null of its own: no word stands for NULL, unless the user names it. */
  Spellings withoutNullWords() {
    return nullValue == null ? new Spellings("", datePatterns, dateOrder, truncatesTimes) : this;
  }

  /** Whether a cell in a column of text is NULL, where any word may be meant. */
  boolean isNullText(String text) {
    return text.equals(nullValue);
  }

  /** Whether the text is what a program writes for NULL. */
  boolean isNullMarker(String text) {
    return nullValue == null ? MARKERS.contains(text) : nullValue.equals(text);
  }

  /** Whether stripped text stands for NULL among numbers, dates, booleans or lists. */
  boolean isNullValue(String text) {
    return text.isEmpty()
        || isNullMarker(text)
        || (nullValue == null
            && text.length() <= 4
            && WORDS.contains(text.toLowerCase(Locale.ROOT)));
  }

  /** A number's canonical text, a moment or a boolean; null if the text cannot be read so. */
  @Nullable Object read(String text, Reading reading) {
    return switch (reading) {
      case DAY_FIRST, MONTH_FIRST, YEAR_FIRST -> truncated(DateTimes.parse(text, reading, this));
      case DECIMAL_POINT, DECIMAL_COMMA -> Numbers.canonical(text, reading);
      case BOOLEAN ->
          (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))
              ? Boolean.valueOf(text)
              : null;
    };
  }

  /** Whether the text is a value, and so unlikely to be a column's name. */
  boolean isValue(String text) {
    String stripped = text.strip();
    return ListParser.parse(stripped) != null
        || Arrays.stream(Reading.values()).anyMatch(reading -> read(stripped, reading) != null);
  }

  private @Nullable Temporal truncated(@Nullable Temporal moment) {
    return truncatesTimes && moment != null && moment.isSupported(ChronoField.MICRO_OF_SECOND)
        ? moment.with(
            ChronoField.NANO_OF_SECOND, 1000 * moment.getLong(ChronoField.MICRO_OF_SECOND))
        : moment;
  }
}
