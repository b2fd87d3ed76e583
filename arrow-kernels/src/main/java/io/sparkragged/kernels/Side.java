package io.sparkragged.kernels;

/** The end of a list at which its padding is. */
public enum Side {
  /** After the entries. */
  RIGHT,
  /** Before the entries. */
  LEFT
}
