package io.sparkragged.formats.internal.parquet.read;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopCodecs;
import org.xerial.snappy.Snappy;

/**
 * Parquet's codecs, but Snappy and Zstandard are called directly and not through streams that copy
 * each page.
 */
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
    return codec == CompressionCodecName.SNAPPY || codec == CompressionCodecName.ZSTD
        ? new WholePages(codec, fallback)
        : fallback;
  }

  @Override
  public void release() {
    standard.release();
  }

  /** A page is valid until the next one is read. */
  private static final class WholePages implements BytesInputDecompressor {
    private final CompressionCodecName codec;
    private final BytesInputDecompressor fallback;
    private byte[] page = {};

    WholePages(CompressionCodecName codec, BytesInputDecompressor fallback) {
      this.codec = codec;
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
      if (codec == CompressionCodecName.SNAPPY) {
        // Native code would write past the array.
        requireSize(Snappy.uncompressedLength(source.array(), start, source.remaining()), size);
        page = PageBuffer.withRoom(page, size);
        Snappy.uncompress(source.array(), start, source.remaining(), page, 0);
      } else {
        page = PageBuffer.withRoom(page, size);
        try {
          requireSize(
              Zstd.decompressByteArray(
                  page, 0, Math.max(0, size), source.array(), start, source.remaining()),
              size);
        } catch (ZstdException e) {
          throw new IOException("a page is not " + size + " bytes in Zstandard", e);
        }
      }
      return BytesInput.from(page, 0, size);
    }

    private static void requireSize(long actual, int size) throws IOException {
      if (actual != size || size < 0) {
        throw new IOException("a page holds " + actual + " bytes but its header says " + size);
      }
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
