package io.sparkragged.formats.internal.arrow.read;

import java.util.Arrays;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.jspecify.annotations.Nullable;

/** Reads entries that are ranges of elements: lists, maps, and strings as lists of bytes. */
final class RangeDecoder extends Decoder {
  /** Elements of the null type take no bytes, so the file's size does not limit their number. */
  private static final long MAX_ELEMENTS_WITHOUT_SPACE = 1 << 22;

  private final @Nullable BodyBuffer offsets;
  private final int size;
  private final Decoder[] elements;
  private final long elementCount;
  private long decodedUpTo;

  /**
   * @param size the width of an offset, or the length of every entry if there are no offsets
   * @param elements for a map the keys and the values, else one
   */
  RangeDecoder(
      FileInput source, ColumnData node, boolean hasOffsets, int size, Decoder... elements) {
    super(source, node, Long.BYTES);
    this.size = size;
    this.elements = elements;
    offsets = hasOffsets ? values(node, size) : null;
    elementCount = Math.min(elements[0].node.length(), elements[elements.length - 1].node.length());
    if (!hasOffsets && size > 0 && node.length() > elementCount / size) {
      throw corrupt(
          node.offset(),
          node.length() + " entries of " + size + " in " + elementCount + " elements");
    }
    if (elementCount > MAX_ELEMENTS_WITHOUT_SPACE
        && Arrays.stream(elements).noneMatch(Decoder::takesSpace)) {
      throw refused(
          node.offset(),
          "%d elements without any data in one batch; the most is %d"
              .formatted(elementCount, MAX_ELEMENTS_WITHOUT_SPACE));
    }
  }

  @Override
  boolean takesSpace() {
    return offsets != null || (size > 0 && elements[0].takesSpace());
  }

  @Override
  double childBytes(long from, long to) {
    long first = offset(from, 0, elementCount);
    long last = offset(to, first, elementCount);
    double bytes = 0;
    for (Decoder element : elements) {
      bytes += element.bytes(first, last);
    }
    return bytes;
  }

  @Override
  void decodeValues(WritableColumnVector out, int at, long from, int count) {
    // Offsets that decrease under a NULL could make this copy the same elements repeatedly.
    long first = offset(from, node.inDictionary() ? 0 : decodedUpTo, elementCount);
    int base = out.getChild(0).getElementsAppended();
    long start = first;
    for (int i = 0; i < count; i++) {
      long end = offset(from + i + 1, start, elementCount);
      out.putArray(at + i, base + (int) (start - first), (int) (end - start));
      start = end;
    }
    decodedUpTo = start;
    int total = Math.toIntExact(start - first);
    for (int i = 0; i < elements.length; i++) {
      elements[i].decode(out.getChild(i), base, first, total);
    }
    out.getChild(0).addElementsAppended(total);
    if (elements.length == 2 && out.getChild(0).hasNull()) {
      throw corrupt(node.offset(), "a map with a NULL key");
    }
  }

  private long offset(long index, long least, long most) {
    if (offsets == null) {
      return index * size;
    }
    long offset = offsets.signed(index, size);
    if (offset < least || offset > most) {
      throw corrupt(
          offsets.offsetOf(index * size),
          "the offset " + offset + " where one from " + least + " to " + most + " must be");
    }
    return offset;
  }
}
