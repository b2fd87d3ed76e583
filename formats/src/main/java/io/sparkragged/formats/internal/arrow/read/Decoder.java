package io.sparkragged.formats.internal.arrow.read;

import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.jspecify.annotations.Nullable;

/**
 * Copies a range of a column's entries into Spark's vector. It looks only at the runs between
 * NULLs, since a file may hold anything under a NULL.
 */
abstract class Decoder {
  final FileInput source;
  final ColumnData node;
  private final @Nullable BodyBuffer validity;
  private final int entryBytes;

  /** {@code entryBytes} estimates an entry's size in Spark, not counting its children. */
  Decoder(FileInput source, ColumnData node, int entryBytes) {
    this.source = source;
    this.node = node;
    this.entryBytes = entryBytes;
    validity =
        node.hasNulls() && !node.buffers().isEmpty()
            ? node.buffers().get(0).requireEntries((node.length() + 7) >>> 3, 1)
            : null;
  }

  /** Estimates the memory that {@link #decode} would need, without allocating it. */
  final double bytes(long from, long to) {
    double bytes = (double) entryBytes * (to - from);
    for (long start = runEnd(from, to, false); start < to; ) {
      long end = runEnd(start, to, true);
      bytes += childBytes(start, end);
      start = runEnd(end, to, false);
    }
    return bytes;
  }

  /** Writes entries at {@code at} of a vector. Their {@link #bytes} must fit in an array. */
  final void decode(WritableColumnVector out, int at, long from, int count) {
    out.reserve(at + count);
    long to = from + count;
    for (long start = from; start < to; ) {
      long end = runEnd(start, to, true);
      if (end > start) {
        decodeValues(out, at + (int) (start - from), start, (int) (end - start));
      }
      start = runEnd(end, to, false);
      if (start > end) {
        out.putNulls(at + (int) (end - from), (int) (start - end));
      }
    }
  }

  /** Writes entries that are not NULL, for which the vector has room. */
  abstract void decodeValues(WritableColumnVector out, int at, long from, int count);

  /** Returns the memory for the bytes, elements or fields of entries that are not NULL. */
  double childBytes(long from, long to) {
    return 0;
  }

  /** Tells whether each entry takes space in the file, so that the file bounds their number. */
  boolean takesSpace() {
    return true;
  }

  /** Returns the buffer of values, which must have one of this width for each entry. */
  static BodyBuffer values(ColumnData node, int width) {
    return node.buffers().get(1).requireEntries(node.length(), width);
  }

  final ArrowFileException corrupt(long offset, String problem) {
    return source.corrupt(offset, "column '" + node.column().path() + "' has " + problem);
  }

  final ArrowFileException refused(long offset, String problem) {
    return source.refused(offset, "column '" + node.column().path() + "' has " + problem);
  }

  private long runEnd(long from, long to, boolean valid) {
    if (validity == null) {
      return valid ? to : from;
    }
    long position = from;
    while (position < to) {
      long others = (validity.signed(position >>> 3, 1) ^ (valid ? -1 : 0)) >> (position & 7);
      if (others != 0) {
        return Math.min(to, position + Long.numberOfTrailingZeros(others));
      }
      position = (position | 7) + 1;
    }
    return to;
  }
}
