package io.sparkragged.formats.internal.text.values;

import java.util.Arrays;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.jspecify.annotations.Nullable;

/**
 * Shortcuts for numbers as programs write them, such as {@code -12} and {@code 0.5}, in a range of
 * some text. What they decline goes through {@link Numbers} and {@link Conversions}.
 */
final class PlainNumbers {
  /** {@link #shape} is below this. */
  static final int SHAPES = 20 << 7;

  private static final int DIGITS_OF_A_LONG = 19;
  private static final int EXACT_FLOAT_DIGITS = 7;
  private static final long[] POWERS = new long[DIGITS_OF_A_LONG];

  static {
    Arrays.setAll(POWERS, i -> i == 0 ? 1 : 10 * POWERS[i - 1]);
  }

  private PlainNumbers() {}

  /** A number that is equal for texts that say the same about their column's type, or else -1. */
  static int shape(String text, int from, int to) {
    int start = from < to && text.charAt(from) == '-' ? from + 1 : from;
    int at = start;
    while (at < to && isDigit(text.charAt(at))) {
      at++;
    }
    int digits = at - start;
    if (digits == 0 || digits > (at < to ? Numbers.EXACT_DIGITS : DIGITS_OF_A_LONG)) {
      return -1;
    }
    char first = text.charAt(start);
    int shape = (digits << 7) | (start > from ? 64 : 0) | (first == '0' ? 32 : 0);
    if (at == to) {
      return digits == DIGITS_OF_A_LONG && first == '9' ? -1 : shape;
    }
    char mark = text.charAt(at++);
    // Three digits may also be a group of thousands.
    shape |= (mark == ',' ? 16 : 0) | (to - at == 3 ? 1 : 2);
    if (at == to || (mark != '.' && mark != ',')) {
      return -1;
    }
    shape |= text.charAt(at) == '0' ? 8 : 0;
    int bits = 0;
    for (; at < to; at++) {
      char next = text.charAt(at);
      if (!isDigit(next)) {
        return -1;
      }
      bits |= next - '0';
    }
    return shape | (bits == 0 ? 4 : 0);
  }

  /** The value, or null if there is no shortcut. A mark of 0 allows no fraction. */
  static @Nullable Object value(String text, int from, int to, char mark, DataType type) {
    int start = from < to && text.charAt(from) == '-' ? from + 1 : from;
    long digits = 0;
    int point = -1;
    for (int at = start; at < to; at++) {
      char next = text.charAt(at);
      if (isDigit(next)) {
        digits = 10 * digits + (next - '0');
      } else if (next == mark && mark != 0 && point < 0 && at > start) {
        point = at;
      } else {
        return null;
      }
    }
    int count = to - start - (point < 0 ? 0 : 1);
    if (count == 0 || count > DIGITS_OF_A_LONG || digits < 0) {
      return null;
    }
    int sign = start > from ? -1 : 1;
    long scale = point < 0 ? 1 : POWERS[to - point - 1];
    // Both sides of these divisions are exact, so the result is the nearest to the text.
    if (type instanceof DoubleType && count <= Numbers.EXACT_DIGITS) {
      return sign * ((double) digits / (double) scale);
    } else if (type instanceof FloatType && count <= EXACT_FLOAT_DIGITS) {
      return sign * ((float) digits / (float) scale);
    } else if (point >= 0 && digits % scale != 0) {
      return null;
    }
    long whole = sign * (point < 0 ? digits : digits / scale);
    if (type instanceof LongType) {
      return whole;
    }
    return type instanceof IntegerType && whole == (int) whole
        ? Integer.valueOf((int) whole)
        : null;
  }

  /**
   * For a list such as {@code [1, -2.5]}, gives where each number starts and ends. Returns null for
   * any other text, and for an empty list.
   */
  static int @Nullable [] items(String text) {
    int last = text.length() - 1;
    if (last < 2 || text.charAt(0) != '[' || text.charAt(last) != ']') {
      return null;
    }
    int[] bounds = new int[Math.min(last, 256) & ~1];
    for (int at = 1, count = 0; ; ) {
      if (count == bounds.length) {
        bounds = Arrays.copyOf(bounds, 2 * count);
      }
      bounds[count++] = at;
      at += text.charAt(at) == '-' ? 1 : 0;
      int end = afterDigits(text, at);
      if (end == at) {
        return null;
      }
      at = text.charAt(end) == '.' ? afterDigits(text, end + 1) : end;
      bounds[count++] = at;
      if (at == last) {
        return Arrays.copyOf(bounds, count);
      } else if (text.charAt(at) != ',') {
        return null;
      }
      at += text.charAt(at + 1) == ' ' ? 2 : 1;
    }
  }

  static boolean isDigit(char character) {
    return character >= '0' && character <= '9';
  }

  private static int afterDigits(String list, int from) {
    int at = from;
    while (isDigit(list.charAt(at))) {
      at++;
    }
    return at;
  }
}
