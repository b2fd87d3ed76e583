package io.sparkragged.formats.internal.arrow.read;

/** How a column's values lie in its buffers. Widths are in bytes. */
sealed interface Encoding {
  /** Returns how many buffers the column has in a batch, its validity bitmap among them. */
  default int buffers() {
    return 2;
  }

  record Nulls() implements Encoding {
    @Override
    public int buffers() {
      return 0;
    }
  }

  record Booleans() implements Encoding {}

  record Integers(int width, boolean signed) implements Encoding {}

  record Floats(int width) implements Encoding {}

  record Decimals(int width, int scale) implements Encoding {}

  /** Dates, timestamps, durations and times of day. */
  record Times(int width, long nanosPerUnit) implements Encoding {}

  record Bytes(int offsetWidth) implements Encoding {
    @Override
    public int buffers() {
      return 3;
    }
  }

  record FixedBytes(int size) implements Encoding {}

  /** Each batch says how many more buffers follow the two. */
  record Views() implements Encoding {}

  /** Lists, and maps, which are lists of structs. */
  record Lists(int offsetWidth) implements Encoding {}

  record FixedLists(int size) implements Encoding {
    @Override
    public int buffers() {
      return 1;
    }
  }

  record Structs() implements Encoding {
    @Override
    public int buffers() {
      return 1;
    }
  }

  /** Positions in a dictionary, whose values are the column's only child. */
  record Indices(int width, boolean signed, long dictionary) implements Encoding {}

  /** A type that Spark lacks. Knowing its buffers, we can still read the columns after it. */
  record Unsupported(String name, int buffers) implements Encoding {}
}
