package io.sparkragged.kernels;

/** The entries that survive when a list is cut. */
public enum Keep {
  /** The start of the list survives. */
  FIRST,
  /** The end of the list survives. */
  LAST
}
