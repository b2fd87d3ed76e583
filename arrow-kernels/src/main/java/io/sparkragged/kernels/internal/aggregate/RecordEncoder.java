package io.sparkragged.kernels.internal.aggregate;

import io.sparkragged.kernels.internal.memory.Column;
import java.util.Arrays;

/**
 * Makes {@link Records} of the rows of a batch. Records of one size are made many at once, a column
 * at a time.
 */
final class RecordEncoder {
  private static final int CHUNK_BYTES = 16 << 10;

  /** The inputs in the order in which they are compared. */
  private final Column[] parts;

  private final int keyParts;
  private final int firstValuePart;
  private final OrderedBytes single = new OrderedBytes();
  private final int length;
  private byte[] chunk = {};
  private int chunkStart;
  private int chunkEnd;

  /** Takes the values, the keys, and any tie-breakers. */
  RecordEncoder(Column[] inputs) {
    this(withValuesLast(inputs), 1, inputs.length - 1);
  }

  /**
   * @param keyParts how many parts, from the first, take -0.0 for 0.0
   * @param firstValuePart the part that a record's value begins with, or the number of parts
   */
  RecordEncoder(Column[] parts, int keyParts, int firstValuePart) {
    this.parts = parts;
    this.keyParts = keyParts;
    this.firstValuePart = firstValuePart;
    int sum = Records.HEADER_BYTES;
    for (Column part : parts) {
      int size = OrderedBytes.sizeOfEach(part);
      sum = sum < 0 || size < 0 ? -1 : sum + size;
    }
    length = sum;
  }

  private static Column[] withValuesLast(Column[] inputs) {
    Column[] parts = new Column[inputs.length];
    Arrays.setAll(parts, i -> inputs[(i + 1) % parts.length]);
    return parts;
  }

  /** Returns the array in which the last record lies. */
  byte[] bytes() {
    return length < 0 ? single.bytes() : chunk;
  }

  /** Returns the position of a row's record. Rows must be asked for in ascending order. */
  int encode(int row) {
    if (length < 0) {
      encodeSingle(row);
      return 0;
    } else if (row >= chunkEnd) {
      encodeChunk(row);
    }
    return (row - chunkStart) * stride();
  }

  private void encodeSingle(int row) {
    single.clear(Records.HEADER_BYTES);
    int valuePosition = 0;
    for (int i = 0; i < parts.length; i++) {
      single.append(parts[i], row, i >= keyParts);
      valuePosition = i < firstValuePart ? single.size() : valuePosition;
    }
    Records.writeHeader(single.bytes(), 0, single.size(), valuePosition);
  }

  private void encodeChunk(int row) {
    int count = Math.min(parts[0].size() - row, Math.max(1, CHUNK_BYTES / stride()));
    if (chunk.length == 0) {
      chunk = new byte[count * stride()];
    }
    int valuePosition = 0;
    for (int i = 0, position = Records.HEADER_BYTES; i < parts.length; i++) {
      position =
          OrderedBytes.writeEach(parts[i], row, count, i >= keyParts, chunk, position, stride());
      valuePosition = i < firstValuePart ? position : valuePosition;
    }
    for (int i = 0; i < count; i++) {
      Records.writeHeader(chunk, i * stride(), length, valuePosition);
    }
    chunkStart = row;
    chunkEnd = row + count;
  }

  private int stride() {
    return length + Long.BYTES;
  }
}
