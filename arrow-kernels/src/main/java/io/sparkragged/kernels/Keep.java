package io.sparkragged.kernels;

/** The entries that survive when a list is cut. */
public enum Keep {
  FIRST,
  LAST
}
