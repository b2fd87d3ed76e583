package io.sparkragged.formats.internal.parquet.read;

import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopCodecs;

/**
 * Parquet's codecs, but for Snappy the decompressor that Spark ships for ORC. On numbers, whose
 * matches are a few bytes long, it is faster than the native one.
 */
final class Codecs implements CompressionCodecFactory {
  private final CompressionCodecFactory standard;

  private final SnappyDecompressor snappy = new SnappyDecompressor();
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

  @SuppressWarnings("deprecation")
  private BytesInput uncompress(BytesInput input, int size) throws IOException {
    ByteBuffer source = input.toByteBuffer();
    if (!source.hasArray()) {
      source = ByteBuffer.allocate(source.remaining()).put(source).flip();
    }
    if (page.length < size) {
      page = new byte[size];
    }
    int actual =
        snappy.decompress(
            source.array(),
            source.arrayOffset() + source.position(),
            source.remaining(),
            page,
            0,
            page.length);
    if (actual != size) {
      throw new IOException("a page holds " + actual + " bytes but its header says " + size);
    }
    return BytesInput.from(page, 0, size);
  }

  @Override
  public void release() {
    standard.release();
  }
}
