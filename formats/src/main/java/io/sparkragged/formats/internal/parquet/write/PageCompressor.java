package io.sparkragged.formats.internal.parquet.write;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/**
 * Compresses a file's pages. Snappy is called directly, because parquet-java's stream around it
 * copies each page three times.
 */
// The interface that replaces BytesCompressor is not accepted everywhere by parquet-java 1.13.
@SuppressWarnings("deprecation")
final class PageCompressor {
  private static final int FIRST_BUFFER_BYTES = 4096;

  private final CompressionCodecName codecName;
  private final CodecFactory codecs;
  private final LongSnappy longSnappy = new LongSnappy();
  private final ByteBuilder compressed = new ByteBuilder();

  PageCompressor(CompressionCodecName codecName, Configuration configuration) {
    this.codecName = codecName;
    codecs = new CodecFactory(configuration, FIRST_BUFFER_BYTES);
  }

  CompressionCodecName codecName() {
    return codecName;
  }

  CodecFactory.BytesCompressor codec() {
    return codecs.getCompressor(codecName);
  }

  /** What a column needs to use {@link LongSnappy}, or null if that is not for this column. */
  @Nullable LongSnappyTrials trialsFor(PrimitiveType type) {
    return codecName == CompressionCodecName.SNAPPY
            && type.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.INT64
        ? new LongSnappyTrials(longSnappy, compressed)
        : null;
  }

  byte[] compress(ByteBuilder page) throws IOException {
    if (codecName == CompressionCodecName.UNCOMPRESSED) {
      return page.copy();
    }
    if (codecName == CompressionCodecName.SNAPPY) {
      snappy(page.array(), 0, page.size(), compressed);
      return compressed.copy();
    }
    return codec().compress(BytesInput.from(page.array(), 0, page.size())).toByteArray();
  }

  /** Compresses the levels, which may be overwritten, followed by the plain values. */
  byte[] compress(ByteBuilder levels, ByteBuilder values, @Nullable LongSnappyTrials trials)
      throws IOException {
    int lowBytes = trials == null ? 0 : trials.chooseLowBytes(values);
    if (lowBytes == 0) {
      levels.addAll(values.array(), 0, values.size());
      return compress(levels);
    }
    // A Snappy block is its length and then instructions, so two can be joined under one length.
    long length = (long) levels.size() + values.size();
    snappy(levels.array(), 0, levels.size(), compressed);
    int instructions = 1;
    while (compressed.array()[instructions - 1] < 0) {
      instructions++;
    }
    levels.clear();
    levels.addVarint(length);
    levels.addAll(compressed.array(), instructions, compressed.size() - instructions);
    longSnappy.encode(values.array(), 0, values.size(), lowBytes, levels);
    return levels.copy();
  }

  /** Replaces the target's contents with a whole Snappy block. */
  static void snappy(byte[] source, int start, int length, ByteBuilder target) throws IOException {
    target.clear();
    // Snappy's own bound, which its library computes in 32 bits.
    byte[] room = target.reserve(32L + length + length / 6);
    target.resize(Snappy.compress(source, start, length, room, 0));
  }

  void release() {
    codecs.release();
  }
}
