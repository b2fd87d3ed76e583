package io.sparkragged.formats.internal.text.values;

import static io.sparkragged.formats.internal.text.values.PlainNumbers.isDigit;

import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Numbers as people write them: {@code 1,234.5}, {@code 1.234,5}, {@code 1'234.5}, {@code 1e-3}.
 */
public final class Numbers {
  /** A double holds every whole number of this many digits. */
  public static final int EXACT_DIGITS = 15;

  private static final char TYPOGRAPHIC_MINUS = 0x2212;
  private static final String OTHER_GROUPING = " '\\u00A0\\u202F\\u2019";
  private static final Pattern WITH_POINT = pattern('.', ',');
  private static final Pattern WITH_COMMA = pattern(',', '.');
  private static final Pattern INFINITY = Pattern.compile("(?i)[-+]?inf(inity)?");
  private static final int DIGITS_OF_ANY_LONG = 18;
  private static final int SHORTEST_PHONE_NUMBER = 9;

  private Numbers() {}

  /** The number as Java spells it, or null if the text is no number. */
  public static @Nullable String canonical(String text, Notation notation) {
    char mark = notation == Notation.DECIMAL_COMMA ? ',' : '.';
    if (isPlain(text, mark)) {
      return text.replace(mark, '.');
    }
    if (text.equalsIgnoreCase("nan")) {
      return "NaN";
    }
    if (isPlainlyNoNumber(text)) {
      return null;
    }
    String signed = text.replace(TYPOGRAPHIC_MINUS, '-');
    if (INFINITY.matcher(signed).matches()) {
      return signed.startsWith("-") ? "-Infinity" : "Infinity";
    }
    Matcher parts = (mark == ',' ? WITH_COMMA : WITH_POINT).matcher(signed);
    if (!parts.matches()) {
      return null;
    }
    String grouping = parts.group(1);
    String number = (grouping == null ? signed : signed.replace(grouping, "")).replace(mark, '.');
    return Double.isInfinite(Double.parseDouble(number)) ? null : number;
  }

  static boolean isWhole(String canonical) {
    for (int i = 0; i < canonical.length(); i++) {
      if (canonical.charAt(i) == '.' || canonical.charAt(i) > '9') {
        return false;
      }
    }
    return true;
  }

  /**
   * Whether this is an id or a phone number: as a number it would lose a zero, a plus or digits.
   */
  static boolean isIdentifier(String canonical) {
    int first = isDigit(canonical.charAt(0)) ? 0 : 1;
    if (canonical.charAt(0) != '.'
        && canonical.length() > first + 1
        && canonical.charAt(first) == '0'
        && isDigit(canonical.charAt(first + 1))) {
      return true;
    }
    return isWhole(canonical)
        && ((canonical.length() >= SHORTEST_PHONE_NUMBER && canonical.charAt(0) == '+')
            || (canonical.length() > DIGITS_OF_ANY_LONG
                && new BigInteger(canonical).bitLength() >= Long.SIZE));
  }

  /** Cuts {@code 12.0} to {@code 12}, and leaves any other number as it is. */
  static String withoutZeroFraction(String canonical) {
    int end = canonical.length();
    while (end > 0 && canonical.charAt(end - 1) == '0') {
      end--;
    }
    return end > 1 && canonical.charAt(end - 1) == '.' && isDigit(canonical.charAt(end - 2))
        ? canonical.substring(0, end - 1)
        : canonical;
  }

  /** Whether this is a whole number, perhaps written as {@code 12.0}, that a long holds. */
  public static boolean isLong(String canonical) {
    String whole = withoutZeroFraction(canonical);
    return isWhole(whole)
        && (whole.length() <= DIGITS_OF_ANY_LONG || new BigInteger(whole).bitLength() < Long.SIZE);
  }

  /** Whether this is a whole number, perhaps written as {@code 12.0}, that a double may round. */
  public static boolean isLongWhole(String canonical) {
    String whole = withoutZeroFraction(canonical);
    return whole.length() > EXACT_DIGITS && isWhole(whole);
  }

  /** A fast path for dates and times. */
  private static boolean isPlainlyNoNumber(String text) {
    int dash = text.indexOf('-', 1);
    return (dash > 0 && isDigit(text.charAt(dash - 1)))
        || text.indexOf('/') >= 0
        || text.indexOf(':') >= 0;
  }

  /** A fast path for digits with at most one decimal mark. */
  private static boolean isPlain(String text, char mark) {
    int digits = 0;
    int marks = 0;
    for (int i = text.startsWith("-") ? 1 : 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next >= '0' && next <= '9') {
        digits++;
      } else if (next != mark || ++marks > 1) {
        return false;
      }
    }
    return digits > 0;
  }

  private static Pattern pattern(char mark, char grouping) {
    String grouped = "[1-9]\\d{0,2}([" + grouping + OTHER_GROUPING + "])\\d{3}(?:\\1\\d{3}){0,12}";
    // No program groups the digits before an exponent, so the mark in 1.785e4 is a decimal one.
    return Pattern.compile(
        "[-+]?(?:(?:\\d+|%s(?!.*[eE]))(?:[%s]\\d*)?|[%s]\\d+)(?:[eE][-+]?\\d{1,3})?"
            .formatted(grouped, mark, mark));
  }
}
