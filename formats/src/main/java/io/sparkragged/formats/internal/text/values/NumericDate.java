package io.sparkragged.formats.internal.text.values;

import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/**
 * A shortcut for the dates that programs write: all in digits, with a year of four, and perhaps a
 * time of the 24-hour clock. It gives what the patterns of {@link DateTimes} do.
 */
final class NumericDate {
  private final String text;
  private int position;
  private boolean isBroken;
  private char mark;
  private boolean startsWithYear;
  private int first;
  private int second;
  private int third;
  private @Nullable LocalTime time;
  private @Nullable ZoneOffset offset;

  private NumericDate(String text) {
    this.text = text;
  }

  /** Returns null if the text has another form. */
  static @Nullable NumericDate scan(String text) {
    NumericDate date = new NumericDate(text);
    return date.scanDate() && (date.isAtEnd() || date.scanTime()) ? date : null;
  }

  /** Returns null if there is no such date in this order. */
  @Nullable Temporal in(Notation order, ValueParser values) {
    if (startsWithYear) {
      return of(first, second, third);
    } else if (order == Notation.YEAR_FIRST) {
      return null;
    }
    return order == Notation.MONTH_FIRST && (mark != '.' || values.dateOrder() == order)
        ? of(third, first, second)
        : of(third, second, first);
  }

  private @Nullable Temporal of(int year, int month, int day) {
    if (month < 1 || month > 12 || day < 1 || day > Month.of(month).length(Year.isLeap(year))) {
      return null;
    }
    LocalDate date = LocalDate.of(year, month, day);
    if (time == null) {
      return date;
    }
    return offset == null ? date.atTime(time) : date.atTime(time).toInstant(offset);
  }

  private boolean scanDate() {
    first = number(1, 4);
    startsWithYear = position == 4;
    if (isBroken || position == 3 || !(take('-') || take('/') || take('.'))) {
      return false;
    }
    mark = text.charAt(position - 1);
    second = number(1, 2);
    isBroken |= !take(mark);
    third = startsWithYear ? number(1, 2) : number(4, 4);
    return !isBroken;
  }

  private boolean scanTime() {
    isBroken |= !take(' ') && !take('T');
    int hour = number(1, 2);
    isBroken |= !take(':');
    int minute = number(2, 2);
    int seconds = 0;
    int nanoseconds = 0;
    if (take(':')) {
      seconds = number(2, 2);
      if (take('.')) {
        int start = position;
        nanoseconds = number(1, 9);
        for (int digits = position - start; digits < 9; digits++) {
          nanoseconds *= 10;
        }
      }
    }
    scanOffset();
    if (isBroken || !isAtEnd() || hour > 23 || minute > 59 || seconds > 59) {
      return false;
    }
    time = LocalTime.of(hour, minute, seconds, nanoseconds);
    return true;
  }

  private void scanOffset() {
    if (text.startsWith(" UTC", position)) {
      position += " UTC".length();
      offset = ZoneOffset.UTC;
    } else if (take('Z')) {
      offset = ZoneOffset.UTC;
    } else if (take('+') || take('-')) {
      int sign = text.charAt(position - 1) == '-' ? -1 : 1;
      int hours = number(2, 2);
      int minutes = take(':') || !isAtEnd() ? number(2, 2) : 0;
      isBroken |= hours > 17 || minutes > 59;
      offset = isBroken ? null : ZoneOffset.ofHoursMinutes(sign * hours, sign * minutes);
    }
  }

  private int number(int fewestDigits, int mostDigits) {
    int start = position;
    int end = Math.min(text.length(), start + mostDigits);
    int value = 0;
    while (position < end && PlainNumbers.isDigit(text.charAt(position))) {
      value = 10 * value + (text.charAt(position++) - '0');
    }
    isBroken |= position - start < fewestDigits;
    return value;
  }

  private boolean take(char wanted) {
    boolean found = !isAtEnd() && text.charAt(position) == wanted;
    position += found ? 1 : 0;
    return found;
  }

  private boolean isAtEnd() {
    return position == text.length();
  }
}
