package io.sparkragged.formats.internal.arrow.read;

import java.util.List;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;

/** Reads structs, and a batch as the struct of its columns. */
final class StructDecoder extends Decoder {
  private final List<Decoder> fields;

  StructDecoder(FileInput source, ColumnData node, List<Decoder> fields) {
    super(source, node, 1);
    this.fields = fields;
    for (Decoder field : fields) {
      if (field.node.length() < node.length()) {
        throw field.corrupt(
            node.offset(), field.node.length() + " entries for " + node.length() + " structs");
      }
    }
  }

  @Override
  boolean takesSpace() {
    return node.hasNulls() || fields.stream().anyMatch(Decoder::takesSpace);
  }

  @Override
  double childBytes(long from, long to) {
    double bytes = 0;
    for (Decoder field : fields) {
      bytes += field.bytes(from, to);
    }
    return bytes;
  }

  @Override
  void decodeValues(WritableColumnVector out, int at, long from, int count) {
    for (int i = 0; i < fields.size(); i++) {
      fields.get(i).decode(out.getChild(i), at, from, count);
    }
  }
}
