package io.sparkragged.formats.internal.arrow;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;

/** The compressions of Arrow's buffers, on libraries that every Spark ships. */
public enum Codec {
  LZ4(CompressionType.LZ4_FRAME),
  ZSTD(CompressionType.ZSTD);

  private static final int ZSTD_LEVEL = 1;

  private final byte id;

  Codec(byte id) {
    this.id = id;
  }

  /** Returns the number that stands for this codec in a file. */
  public byte id() {
    return id;
  }

  public byte[] compress(byte[] bytes) throws IOException {
    if (this == ZSTD) {
      return Zstd.compress(bytes, ZSTD_LEVEL);
    }
    ByteArrayOutputStream frame = new ByteArrayOutputStream();
    try (OutputStream out =
        new LZ4FrameOutputStream(frame, LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB)) {
      out.write(bytes);
    }
    return frame.toByteArray();
  }

  /** Memory grows with the bytes that really come out, since the stated size may be corrupt. */
  public byte[] decompress(byte[] compressed, int size) throws IOException {
    InputStream frame = new ByteArrayInputStream(compressed);
    // lz4-java refuses frames whose blocks refer to each other, which is how pyarrow writes them.
    try (InputStream in =
        this == ZSTD
            ? new ZstdInputStreamNoFinalizer(frame)
            : new FramedLZ4CompressorInputStream(frame)) {
      byte[] bytes = new byte[(int) Math.min(size, 8L * compressed.length)];
      int filled = in.readNBytes(bytes, 0, bytes.length);
      while (filled == bytes.length && filled < size) {
        bytes = Arrays.copyOf(bytes, (int) Math.min(size, 4L * filled + 1));
        filled += in.readNBytes(bytes, filled, bytes.length - filled);
      }
      if (filled < size || in.read() >= 0) {
        throw new IOException("it holds " + (filled < size ? "only " + filled : "more"));
      }
      return bytes;
    }
  }
}
