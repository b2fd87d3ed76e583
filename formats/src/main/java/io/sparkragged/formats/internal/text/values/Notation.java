package io.sparkragged.formats.internal.text.values;

import java.util.List;

/** A way in which a value may be written. Some text, such as 1/2/24, is valid in several. */
public enum Notation {
  // ValueStats needs the orders of dates to come first.
  DAY_FIRST,
  MONTH_FIRST,
  /** Applies only to a year of two digits. */
  YEAR_FIRST,
  DECIMAL_POINT,
  DECIMAL_COMMA,
  BOOLEAN;

  public static final List<Notation> DATES = List.of(DAY_FIRST, MONTH_FIRST, YEAR_FIRST);
  static final List<Notation> NUMBERS = List.of(DECIMAL_POINT, DECIMAL_COMMA);
}
