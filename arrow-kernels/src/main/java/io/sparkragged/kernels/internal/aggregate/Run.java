package io.sparkragged.kernels.internal.aggregate;

/**
 * A cursor over sorted {@link Records}. They go by their <em>cell</em>, a number taken from the
 * hash of their key, and within a cell by their bytes. A page never changes once it has been given.
 */
abstract class Run {
  int cell = -1;
  byte[] page = {};
  int record;

  /** Moves to the next record whose cell is at least the given one, and tells if there is one. */
  abstract boolean advance(int leastCell);
}
