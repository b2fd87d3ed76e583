package io.sparkragged.formats.internal.text.values;

import static io.sparkragged.formats.internal.text.values.PlainNumbers.isDigit;

import io.sparkragged.formats.internal.text.DatePatterns;
import io.sparkragged.formats.internal.text.TextOptions;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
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

  private static final List<Pattern> UNAMBIGUOUS =
      List.of(
          regex("(?<year>\\d{4})([-/.])" + MONTH + "\\2" + DAY + TIME),
          regex(WEEKDAY + DAY + "\\.?[-/ ]?" + MONTH_NAME + ",?[-/ ]?" + YEAR + TIME),
          regex(WEEKDAY + MONTH_NAME + "[- ]" + DAY + "(?:, ?|[- ])" + YEAR + TIME),
          regex(WEEKDAY + MONTH_NAME + " +" + DAY + TIME + " (?<year>\\d{4})"),
          regex("(?<year>\\d{4})[-/ ]" + MONTH_NAME + "[-/ ]" + DAY + TIME));
  private static final Pattern DAY_FIRST = regex(DAY + SLASH + MONTH + "\\2" + YEAR + TIME);
  private static final Pattern MONTH_FIRST = regex(MONTH + SLASH + DAY + "\\2" + YEAR + TIME);
  private static final Pattern DOTTED_DAY_FIRST = dotted(DAY, MONTH, YEAR);
  private static final Pattern DOTTED_MONTH_FIRST = dotted(MONTH, DAY, YEAR);
  private static final Pattern DOTTED_YEAR_FIRST = dotted(SHORT_YEAR, MONTH, DAY);
  private static final Pattern YEAR_FIRST =
      regex(SHORT_YEAR + SLASH + MONTH + "\\2(?<day>\\d{2})" + TIME);
  private static final int SHORTEST = 6;
  private static final int LONGEST = 64;

  private DateTimes() {}

  /**
   * A {@link LocalDate}, {@link LocalDateTime} or {@link Instant}, or null if the text is none. The
   * user's own patterns go first.
   */
  static @Nullable Temporal parse(String text, Notation order, ValueParser values) {
    NumericDate numeric = NumericDate.scan(text);
    if (numeric != null
        && values.hasOrdinaryPatterns()
        && (order == values.dateOrder() || !dependsOnOrder(text))) {
      return numeric.in(order, values);
    }
    for (String pattern : values.datePatterns()) {
      Temporal dateTime = DatePatterns.parse(text, pattern);
      // Otherwise another column may be the one that the pattern is for.
      if (dateTime != null) {
        return dateTime;
      }
    }
    return numeric != null ? numeric.in(order, values) : parseAnyForm(text, order, values);
  }

  static @Nullable Temporal parseAnyForm(String text, Notation order, ValueParser values) {
    if (text.length() < SHORTEST || text.length() > LONGEST) {
      return null;
    }
    for (Pattern pattern : dependsOnOrder(text) ? inOrder(order, values) : UNAMBIGUOUS) {
      Matcher parts = pattern.matcher(text);
      if (parts.matches()) {
        return dateTime(parts);
      }
    }
    return null;
  }

  /** Whether the text starts with a number that could be a day, a month or a year. */
  static boolean dependsOnOrder(String text) {
    int mark = hasDigit(text, 1) ? 2 : 1;
    return hasDigit(text, 0)
        && mark < text.length()
        && "-/.".indexOf(text.charAt(mark)) >= 0
        && hasDigit(text, text.startsWith(" ", mark + 1) ? mark + 2 : mark + 1);
  }

  private static boolean hasDigit(String text, int at) {
    return at < text.length() && isDigit(text.charAt(at));
  }

  private static List<Pattern> inOrder(Notation order, ValueParser values) {
    return switch (order) {
      case YEAR_FIRST -> List.of(YEAR_FIRST, DOTTED_YEAR_FIRST);
      // No country puts the month first between dots, so the user must ask for that.
      case MONTH_FIRST ->
          List.of(MONTH_FIRST, values.dateOrder() == order ? DOTTED_MONTH_FIRST : DOTTED_DAY_FIRST);
      default -> List.of(DAY_FIRST, DOTTED_DAY_FIRST);
    };
  }

  private static @Nullable Temporal dateTime(Matcher parts) {
    try {
      int year = number(parts, "year");
      if (parts.group("year").length() == 2) {
        int first = DatePatterns.FIRST_SHORT_YEAR;
        year = first + Math.floorMod(year - first, 100);
      }
      int month = month(parts.group("month"));
      if (month > 12) {
        // Most dates come here in the wrong order too, and an exception for each would be slow.
        return null;
      }
      LocalDate date = LocalDate.of(year, month, number(parts, "day"));
      if (parts.group("hour") == null) {
        return date;
      }
      LocalDateTime local = date.atTime(time(parts));
      String zone = parts.group("zone");
      return zone == null
          ? local
          : local.atZone(TextOptions.zone(zone.toUpperCase(Locale.ROOT))).toInstant();
    } catch (DateTimeException noSuchDate) {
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

  private static Pattern regex(String pattern) {
    return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE);
  }

  /** The look-ahead keeps out versions such as 1.2.10. */
  private static Pattern dotted(String... parts) {
    return regex("(?=.{8})" + String.join("\\. ?", parts) + TIME);
  }
}
