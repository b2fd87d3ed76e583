package io.sparkragged.kernels;

/** The end of a list at which its padding is. */
public enum Side {
  RIGHT,
  LEFT
}
