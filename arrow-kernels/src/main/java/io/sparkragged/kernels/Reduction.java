package io.sparkragged.kernels;

import java.util.Locale;

/** How the entries of a segment are combined. An empty segment gives 0, or 1 for {@link #PROD}. */
public enum Reduction {
  /** The sum. That of integers is a 64-bit integer, and fails on overflow. */
  SUM,
  /** The sum divided by the number of entries. */
  MEAN,
  /** The sum divided by the square root of the number of entries. */
  SQRT_N,
  /** The least entry, or NaN if one is NaN. */
  MIN,
  /** The greatest entry, or NaN if one is NaN. */
  MAX,
  /** The product. That of integers is a 64-bit integer, and fails on overflow. */
  PROD;

  /** Returns the name used in SQL, such as {@code sqrt_n}. */
  public String sqlName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
