package io.sparkragged.kernels;

/** The end of a list from which its chunks are measured. */
public enum Anchor {
  /** The first chunk is full, and the last may be shorter. */
  START,

  /** The last chunk is full, and the first may be shorter. */
  END
}
