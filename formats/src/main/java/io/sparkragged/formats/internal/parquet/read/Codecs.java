package io.sparkragged.formats.internal.parquet.read;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopCodecs;

/** Parquet's codecs, but with {@link SnappyPages} for Snappy. */
final class Codecs implements CompressionCodecFactory {
  private final CompressionCodecFactory standard;

  private final SnappyPages snappy = new SnappyPages();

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
      @SuppressWarnings("deprecation")
      public BytesInput decompress(BytesInput input, int size) throws IOException {
        return size == 0
            ? BytesInput.empty()
            : BytesInput.from(snappy.uncompress(input.toByteBuffer().duplicate(), size), 0, size);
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

  @Override
  public void release() {
    standard.release();
  }
}
