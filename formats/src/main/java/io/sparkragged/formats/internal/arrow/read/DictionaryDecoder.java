package io.sparkragged.formats.internal.arrow.read;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;

/** Reads a dictionary-encoded column as its values. */
final class DictionaryDecoder extends Decoder {
  private final BodyBuffer indices;
  private final ColumnLayout.Indices layout;
  private final List<ColumnData> parts;
  private final Function<ColumnData, Decoder> newDecoder;
  private final Decoder[] decoders;

  /** The index of each part's first value, and then the number of all values. */
  private final long[] starts;

  DictionaryDecoder(
      FileInput source,
      ColumnData node,
      ColumnLayout.Indices layout,
      List<ColumnData> dictionary,
      Function<ColumnData, Decoder> newDecoder) {
    super(source, node, Long.BYTES);
    this.layout = layout;
    this.newDecoder = newDecoder;
    indices = values(node, layout.width());
    parts = dictionary.stream().filter(part -> part.length() > 0).toList();
    decoders = new Decoder[parts.size()];
    starts = new long[parts.size() + 1];
    for (int i = 0; i < parts.size(); i++) {
      starts[i + 1] = starts[i] + parts.get(i).length();
      if (starts[i + 1] < 0) {
        throw corrupt(parts.get(i).offset(), "a dictionary of more than 2^63 values");
      }
    }
  }

  @Override
  double childBytes(long from, long to) {
    double bytes = 0;
    for (long position = from; position < to; position++) {
      long index = index(position);
      int part = partOf(index);
      bytes += decoder(part).bytes(index - starts[part], index - starts[part] + 1);
    }
    return bytes;
  }

  @Override
  void decodeValues(WritableColumnVector out, int at, long from, int count) {
    for (int i = 0; i < count; i++) {
      long index = index(from + i);
      int part = partOf(index);
      decoder(part).decode(out, at + i, index - starts[part], 1);
    }
  }

  private long index(long position) {
    long index = indices.integer(position, layout.width(), layout.signed());
    long size = starts[parts.size()];
    if (index < 0 || index >= size) {
      throw corrupt(
          indices.offsetOf(position * layout.width()),
          "the index " + index + " into a dictionary of " + size + " values");
    }
    return index;
  }

  private int partOf(long index) {
    int found = Arrays.binarySearch(starts, index);
    return found >= 0 ? found : -found - 2;
  }

  private Decoder decoder(int part) {
    if (decoders[part] == null) {
      decoders[part] = newDecoder.apply(parts.get(part));
    }
    return decoders[part];
  }
}
