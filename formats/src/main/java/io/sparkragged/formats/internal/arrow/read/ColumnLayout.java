package io.sparkragged.formats.internal.arrow.read;

/** The physical layout of a column's buffers. Widths are in bytes. */
sealed interface ColumnLayout {
  /** Returns how many buffers the column has in a batch, its validity bitmap among them. */
  default int buffers() {
    return 2;
  }

  record Nulls() implements ColumnLayout {
    @Override
    public int buffers() {
      return 0;
    }
  }

  record Booleans() implements ColumnLayout {}

  record Integers(int width, boolean signed) implements ColumnLayout {}

  record Floats(int width) implements ColumnLayout {}

  record Decimals(int width, int scale) implements ColumnLayout {}

  /** Dates, timestamps, durations and times of day. */
  record Times(int width, long nanosPerUnit) implements ColumnLayout {}

  record Bytes(int offsetWidth) implements ColumnLayout {
    @Override
    public int buffers() {
      return 3;
    }
  }

  record FixedBytes(int size) implements ColumnLayout {}

  /** String and binary views. Each batch gives the number of extra data buffers. */
  record Views() implements ColumnLayout {}

  /** Lists, and maps, which are lists of structs. */
  record Lists(int offsetWidth) implements ColumnLayout {}

  record FixedLists(int size) implements ColumnLayout {
    @Override
    public int buffers() {
      return 1;
    }
  }

  record Structs() implements ColumnLayout {
    @Override
    public int buffers() {
      return 1;
    }
  }

  /** Positions in a dictionary, whose values are the column's only child. */
  record Indices(int width, boolean signed, long dictionary) implements ColumnLayout {}

  /** A type that Spark lacks. Its buffer count lets the reader skip to the next column. */
  record Unsupported(String name, int buffers) implements ColumnLayout {
    static final String UNION = "union";
  }
}
