package io.sparkragged.formats.internal.text;

import java.util.List;

/** A way to take a cell's text for a value. */
enum Reading {
  DAY_FIRST,
  MONTH_FIRST,
  /** Of a date whose year has two digits. */
  YEAR_FIRST,
  DECIMAL_POINT,
  DECIMAL_COMMA,
  BOOLEAN;

  static final List<Reading> DATES = List.of(DAY_FIRST, MONTH_FIRST, YEAR_FIRST);
  static final List<Reading> NUMBERS = List.of(DECIMAL_POINT, DECIMAL_COMMA);
}
