package io.sparkragged.kernels;

/** How likely each id of a range is to be drawn. */
public enum Distribution {
  /** All are equally likely. */
  UNIFORM,

  /** The id {@code k} places after the first is drawn in proportion to log((k + 2) / (k + 1)). */
  LOG_UNIFORM
}
