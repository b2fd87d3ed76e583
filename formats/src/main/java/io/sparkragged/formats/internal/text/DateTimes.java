package io.sparkragged.formats.internal.text;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Dates and times as people write them. */
final class DateTimes {
  private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?";
  private static final String YEAR = "(?<year>\\d{4}|\\d{2})";
  private static final String SHORT_YEAR = "(?<year>\\d{2})";
  private static final String SLASH = "([-/])";
  private static final String DAY = "(?<day>\\d{1,2})(?:st|nd|rd|th)?";
  private static final String MONTH = "(?<month>\\d{1,2})";
  private static final String MONTH_NAME = "(?<month>[a-z]{3,9})\\.?";
  private static final String TIME =
      "(?:(?:[T_:]|,? +| at )(?<hour>\\d{1,2}):(?<minute>\\d{2})"
          + "(?::(?<second>\\d{2})(?:[.,](?<fraction>\\d{1,9}))?)?(?:\\h?(?<half>[ap])\\.?m\\.?)?"
          + "(?: ?(?<zone>Z|UTC|GMT|(?:UTC|GMT)?[-+]\\d{2}(?::?\\d{2})?))?)?";

  private static final List<Pattern> UNMISTAKABLE =
      List.of(
          spelling("(?<year>\\d{4})([-/.])" + MONTH + "\\2" + DAY + TIME),
          spelling(WEEKDAY + DAY + "\\.?[-/ ]?" + MONTH_NAME + ",?[-/ ]?" + YEAR + TIME),
          spelling(WEEKDAY + MONTH_NAME + "[- ]" + DAY + "(?:, ?|[- ])" + YEAR + TIME),
          spelling(WEEKDAY + MONTH_NAME + " +" + DAY + TIME + " (?<year>\\d{4})"),
          spelling("(?<year>\\d{4})[-/ ]" + MONTH_NAME + "[-/ ]" + DAY + TIME));
  private static final Pattern DAY_FIRST = spelling(DAY + SLASH + MONTH + "\\2" + YEAR + TIME);
  private static final Pattern MONTH_FIRST = spelling(MONTH + SLASH + DAY + "\\2" + YEAR + TIME);
  private static final Pattern DOTTED_DAY_FIRST = dotted(DAY, MONTH, YEAR);
  private static final Pattern DOTTED_MONTH_FIRST = dotted(MONTH, DAY, YEAR);
  private static final Pattern DOTTED_YEAR_FIRST = dotted(SHORT_YEAR, MONTH, DAY);
  private static final Pattern YEAR_FIRST =
      spelling(SHORT_YEAR + SLASH + MONTH + "\\2(?<day>\\d{2})" + TIME);
  private static final Pattern STARTS_IN_ANY_ORDER = Pattern.compile("\\d{1,2}[-/.] ?\\d");

  /** As in POSIX, 68 is 2068 and 69 is 1969. */
  static final int FIRST_SHORT_YEAR = 1969;

  private static final int SHORTEST = 6;
  private static final int LONGEST = 64;

  private DateTimes() {}

  /**
   * A {@link LocalDate}, {@link LocalDateTime} or {@link Instant}, or null if the text is none. The
   * user's own patterns go first.
   */
  static @Nullable Temporal parse(String text, Reading order, Spellings spellings) {
    for (String pattern : spellings.datePatterns()) {
      try {
        return (Temporal)
            DatePatterns.formatter(pattern)
                .parseBest(text, Instant::from, LocalDateTime::from, LocalDate::from);
      } catch (DateTimeException otherSpelling) {
        // Another column may be the one that the pattern is for.
      }
    }
    if (text.length() < SHORTEST || text.length() > LONGEST) {
      return null;
    }
    for (Pattern spelling : dependsOnOrder(text) ? inOrder(order, spellings) : UNMISTAKABLE) {
      Matcher parts = spelling.matcher(text);
      if (parts.matches()) {
        return moment(parts);
      }
    }
    return null;
  }

  /** False if every order reads the text alike. */
  static boolean dependsOnOrder(String text) {
    return STARTS_IN_ANY_ORDER.matcher(text).lookingAt();
  }

  static ZoneId zone(String name) {
    return ZoneId.of(name, ZoneId.SHORT_IDS);
  }

  private static List<Pattern> inOrder(Reading order, Spellings spellings) {
    return switch (order) {
      case YEAR_FIRST -> List.of(YEAR_FIRST, DOTTED_YEAR_FIRST);
      // No country puts the month first between dots, so that takes the user's word.
      case MONTH_FIRST ->
          List.of(
              MONTH_FIRST, spellings.dateOrder() == order ? DOTTED_MONTH_FIRST : DOTTED_DAY_FIRST);
      default -> List.of(DAY_FIRST, DOTTED_DAY_FIRST);
    };
  }

  private static @Nullable Temporal moment(Matcher parts) {
    try {
      int year = number(parts, "year");
      if (parts.group("year").length() == 2) {
        year = FIRST_SHORT_YEAR + Math.floorMod(year - FIRST_SHORT_YEAR, 100);
      }
      LocalDate date = LocalDate.of(year, month(parts.group("month")), number(parts, "day"));
      if (parts.group("hour") == null) {
        return date;
      }
      LocalDateTime local = date.atTime(time(parts));
      String zone = parts.group("zone");
      return zone == null ? local : local.atZone(zone(zone.toUpperCase(Locale.ROOT))).toInstant();
    } catch (DateTimeException noSuchMoment) {
      return null;
    }
  }

  private static LocalTime time(Matcher parts) {
    int hour = number(parts, "hour");
    String half = parts.group("half");
    if (half != null && hour <= 12) {
      hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
    }
    String fraction = parts.group("fraction");
    int nanoseconds =
        fraction == null ? 0 : Integer.parseInt(StringUtils.rightPad(fraction, 9, '0'));
    return LocalTime.of(hour, number(parts, "minute"), number(parts, "second"), nanoseconds);
  }

  /** The month's number, or 0 if it has none. */
  private static int month(String text) {
    if (text.charAt(0) <= '9') {
      return Integer.parseInt(text);
    }
    String name = text.toUpperCase(Locale.ROOT);
    return Arrays.stream(Month.values())
        .filter(month -> month.name().startsWith(name))
        .mapToInt(Month::getValue)
        .findFirst()
        .orElse(0);
  }

  private static int number(Matcher parts, String group) {
    String digits = parts.group(group);
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  private static Pattern spelling(String pattern) {
    return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE);
  }

  /** The look-ahead keeps out versions such as 1.2.10. */
  private static Pattern dotted(String... parts) {
    return spelling("(?=.{8})" + String.join("\\. ?", parts) + TIME);
  }
}
