package io.sparkragged.formats.internal.arrow.ipc;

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

/** The compressions of Arrow's buffers. Spark 3.5 and 4.0 do not ship Arrow's own codecs. */
public enum Codec {
  LZ4(CompressionType.LZ4_FRAME),
  ZSTD(CompressionType.ZSTD);

  private static final int ZSTD_LEVEL = 1;

  private final byte id;

  Codec(byte id) {
    this.id = id;
  }

  /** Returns this codec's id in the IPC format. */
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

  /** Grows the output as bytes are decompressed, because the declared size may be corrupt. */
  public byte[] decompress(byte[] compressed, int size) throws IOException {
    if (this == LZ4) {
      return Lz4Frame.decompress(compressed, size);
    }
    try (InputStream in = new ZstdInputStreamNoFinalizer(new ByteArrayInputStream(compressed))) {
      byte[] bytes = new byte[capacity(compressed.length, size)];
      int filled = in.readNBytes(bytes, 0, bytes.length);
      while (filled == bytes.length && filled < size) {
        bytes = Arrays.copyOf(bytes, capacity(filled, size));
        filled += in.readNBytes(bytes, filled, bytes.length - filled);
      }
      if (filled < size || in.read() >= 0) {
        throw new IOException("it holds " + (filled < size ? "only " + filled : "more"));
      }
      return bytes;
    }
  }

  /** Returns how much of a declared size to allocate, given the number of bytes seen so far. */
  static int capacity(long known, int size) {
    return (int) Math.min(size, 4 * known + 64);
  }
}
