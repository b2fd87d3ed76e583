package io.sparkragged.formats.internal.text;

import java.text.ParsePosition;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The user's patterns for dates and times. */
public final class DatePatterns {
  /** As in POSIX, 68 is 2068 and 69 is 1969. */
  public static final int FIRST_SHORT_YEAR = 1969;

  private static final String QUOTED = "'[^']*'";
  private static final Pattern QUOTED_OR_YEAR = Pattern.compile(QUOTED + "|y+");
  private static final Pattern ORDINARY =
      Pattern.compile(
          "(dd?[-/.]MM?[-/.]yyyy|MM?[-/.]dd?[-/.]yyyy|yyyy[-/.]MM?[-/.]dd?)"
              + "(( |'T')HH?:mm(:ss(\\.S+)?)?X*)?");
  private static final Map<String, DateTimeFormatter> FORMATTERS = new ConcurrentHashMap<>();

  private DatePatterns() {}

  /** An {@link Instant}, a local date or time, or null if the text does not have the pattern. */
  public static @Nullable Temporal parse(String text, String pattern) {
    // Unlike the formatter's own methods, this one throws nothing for the cells of other columns.
    ParsePosition position = new ParsePosition(0);
    if (!(formatter(pattern).toFormat().parseObject(text, position)
            instanceof TemporalAccessor parts)
        || position.getIndex() < text.length()) {
      return null;
    } else if (parts.isSupported(ChronoField.INSTANT_SECONDS)) {
      return Instant.from(parts);
    }
    LocalDate date = parts.query(TemporalQueries.localDate());
    LocalTime time = parts.query(TemporalQueries.localTime());
    return date == null || time == null ? date : date.atTime(time);
  }

  /** False if what the pattern matches cannot be a number, as it can with {@code yyyyMMdd}. */
  public static boolean mayMatchNumber(String pattern) {
    return pattern.indexOf('[') >= 0
        || (pattern.indexOf('-') <= 0 && pattern.indexOf('/') < 0 && pattern.indexOf(':') < 0);
  }

  /** Whether the pattern tells no more than the order of day and month, as d/M/yyyy H:mm does. */
  public static boolean isOrdinary(String pattern) {
    return ORDINARY.matcher(pattern).matches();
  }

  static DateTimeFormatter formatter(String pattern) {
    return FORMATTERS.computeIfAbsent(pattern, DatePatterns::compile);
  }

  /** A pattern's letters for the day, the month and the year, such as {@code ddMMyy}. */
  public static String dateLetters(String pattern) {
    return pattern.replaceAll(QUOTED, "").replace('u', 'y').replaceAll("[^dMy]", "");
  }

  private static DateTimeFormatter compile(String pattern) {
    requireWholeHours(pattern);
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    int done = 0;
    for (Matcher part = QUOTED_OR_YEAR.matcher(pattern); part.find(); ) {
      // Java would read 99 as 2099.
      if (part.group().equals("yy")) {
        builder
            .appendPattern(pattern.substring(done, part.start()))
            .appendValueReduced(ChronoField.YEAR_OF_ERA, 2, 2, FIRST_SHORT_YEAR);
        done = part.end();
      }
    }
    return builder
        .appendPattern(pattern.substring(done))
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.US)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  /** Without AM or PM, {@code hh} leaves the hour open, and the time of day would be dropped. */
  private static void requireWholeHours(String pattern) {
    String letters = pattern.replaceAll(QUOTED, "");
    if ((letters.contains("h") || letters.contains("K")) && !letters.contains("a")) {
      throw new TextException(
          "the pattern "
              + TextException.quote(pattern)
              + " has an hour of the 12-hour clock, but no a for AM or PM; write HH");
    }
  }
}
