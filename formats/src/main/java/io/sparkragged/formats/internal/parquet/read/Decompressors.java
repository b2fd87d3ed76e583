package io.sparkragged.formats.internal.parquet.read;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopCodecs;
import org.xerial.snappy.Snappy;

/** Parquet's codecs, but Snappy is called directly and not through streams that copy each page. */
final class Decompressors implements CompressionCodecFactory {
  private final CompressionCodecFactory standard;

  Decompressors(Configuration hadoop) {
    standard = HadoopCodecs.newFactory(hadoop, 0);
  }

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName codec) {
    return standard.getCompressor(codec);
  }

  /** Parquet asks once for each column chunk, so columns do not overwrite each other's pages. */
  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    BytesInputDecompressor fallback = standard.getDecompressor(codec);
    return codec == CompressionCodecName.SNAPPY ? new SnappyPages(fallback) : fallback;
  }

  @Override
  public void release() {
    standard.release();
  }

  /** A page is valid until the next one is read. */
  private static final class SnappyPages implements BytesInputDecompressor {
    private final BytesInputDecompressor fallback;
    private byte[] page = {};

    SnappyPages(BytesInputDecompressor fallback) {
      this.fallback = fallback;
    }

    @Override
    @SuppressWarnings({"deprecation", "ByteBufferBackingArray"})
    public BytesInput decompress(BytesInput input, int size) throws IOException {
      if (size == 0) {
        return BytesInput.empty();
      }
      ByteBuffer source = input.toByteBuffer().duplicate();
      if (!source.hasArray()) {
        source = ByteBuffer.allocate(source.remaining()).put(source).flip();
      }
      int start = source.arrayOffset() + source.position();
      // Native code would write past the array.
      int actual = Snappy.uncompressedLength(source.array(), start, source.remaining());
      if (actual != size || size < 0) {
        throw new IOException("a page holds " + actual + " bytes but its header says " + size);
      }
      page = PageBuffer.withRoom(page, size);
      Snappy.uncompress(source.array(), start, source.remaining(), page, 0);
      return BytesInput.from(page, 0, size);
    }

    @Override
    public void decompress(ByteBuffer input, int inputSize, ByteBuffer output, int size)
        throws IOException {
      fallback.decompress(input, inputSize, output, size);
    }

    @Override
    public void release() {}
  }
}
