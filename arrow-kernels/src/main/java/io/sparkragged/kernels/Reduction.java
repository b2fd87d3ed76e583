package io.sparkragged.kernels;

import java.util.Locale;

/** How the entries of a segment are combined. An empty segment gives 0, or 1 for {@link #PROD}. */
public enum Reduction {
  SUM,
  MEAN,
  /** The sum divided by the square root of the number of entries. */
  SQRT_N,
  MIN,
  MAX,
  PROD;

  /** Returns the name used in SQL, such as {@code sqrt_n}. */
  public String sqlName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
