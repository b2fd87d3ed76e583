package io.sparkragged.formats.internal.parquet.write;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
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

  byte[] compress(ByteBuilder page) throws IOException {
    if (codecName == CompressionCodecName.UNCOMPRESSED) {
      return page.copy();
    }
    if (codecName == CompressionCodecName.SNAPPY) {
      compressed.clear();
      // Snappy's own bound, which its library computes in 32 bits.
      byte[] room = compressed.reserve(32L + page.size() + page.size() / 6);
      compressed.resize(Snappy.compress(page.array(), 0, page.size(), room, 0));
      return compressed.copy();
    }
    return codec().compress(BytesInput.from(page.array(), 0, page.size())).toByteArray();
  }

  void release() {
    codecs.release();
  }
}
