package io.sparkragged.formats.internal.parquet.read;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopCodecs;
import org.xerial.snappy.Snappy;

/** Parquet's codecs, but Snappy is called directly and not through streams that copy it thrice. */
final class Codecs implements CompressionCodecFactory {
  private final CompressionCodecFactory standard;
  private final PageBuffer compressed = new PageBuffer();
  private byte[] page = new byte[0];

  Codecs(Configuration hadoop) {
    standard = HadoopCodecs.newFactory(hadoop, 0);
  }

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName codec) {
    return standard.getCompressor(codec);
  }

  /** A Snappy page is valid only until the next one is read. */
  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    BytesInputDecompressor fallback = standard.getDecompressor(codec);
    if (codec != CompressionCodecName.SNAPPY) {
      return fallback;
    }
    return new BytesInputDecompressor() {
      @Override
      public BytesInput decompress(BytesInput input, int size) throws IOException {
        return size == 0 ? BytesInput.empty() : uncompress(input, size);
      }

      @Override
      public void decompress(ByteBuffer input, int inputSize, ByteBuffer output, int size)
          throws IOException {
        fallback.decompress(input, inputSize, output, size);
      }

      @Override
      public void release() {}
    };
  }

  private BytesInput uncompress(BytesInput input, int size) throws IOException {
    compressed.load(input);
    // Native code would write past the array.
    int actual = Snappy.uncompressedLength(compressed.bytes(), 0, compressed.size());
    if (actual != size) {
      throw new IOException("a page holds " + actual + " bytes but its header says " + size);
    }
    if (page.length < size) {
      page = new byte[size];
    }
    Snappy.uncompress(compressed.bytes(), 0, compressed.size(), page, 0);
    return BytesInput.from(page, 0, size);
  }

  @Override
  public void release() {
    standard.release();
  }
}
