package io.sparkragged.formats.internal.text;

import com.github.luben.zstd.ZstdInputStream;
import io.sparkragged.formats.internal.CurrentFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.charset.Charset;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * A file on a Hadoop file system, or the lines in a range of its bytes.
 *
 * @param length the length of the whole file, as it is stored
 */
public record TextFile(
    Path path,
    long length,
    long start,
    long end,
    TextOptions options,
    SerializableConfiguration hadoop)
    implements Serializable {

  /** Parts that adjoin have each line exactly once. Only for a file that {@link #canSplit}. */
  public TextFile part(long from, long to) {
    return new TextFile(path, length, from, to, options, hadoop);
  }

  public TextFile whole() {
    return part(0, length);
  }

  public boolean isWhole() {
    return start == 0 && end >= length;
  }

  /** Whether the start of a line can be found from any offset. */
  public boolean canSplit(Charset charset) {
    return !isCompressed()
        && options.customLineEnd().isEmpty()
        && new String(new byte[] {'\n'}, charset).equals("\n");
  }

  boolean isCompressed() {
    return codec() != null;
  }

  /** The bytes, decompressed. */
  @SuppressWarnings("deprecation") // The Commons IO of Spark 3.5.0 has no builder for the stream.
  InputStream open() throws IOException {
    if (!isWhole()) {
      long from = start == 0 ? 0 : nextLine(start);
      long to = nextLine(end);
      return new BoundedInputStream(openAt(from), to - from);
    }
    if (path.getName().endsWith(".zst")) {
      // Hadoop's codec needs a native library that Spark does not ship.
      return new ZstdInputStream(openAt(0));
    }
    CompressionCodec codec = codec();
    return codec == null ? openAt(0) : codec.createInputStream(openAt(0));
  }

  @Override
  public String toString() {
    return CurrentFile.display(path.toUri());
  }

  private long nextLine(long offset) throws IOException {
    if (offset >= length) {
      return length;
    }
    try (var lines = new org.apache.hadoop.util.LineReader(openAt(offset))) {
      return offset + lines.readLine(new Text(), 0);
    }
  }

  private InputStream openAt(long offset) throws IOException {
    FSDataInputStream bytes = path.getFileSystem(hadoop.value()).open(path);
    if (offset > 0) {
      bytes.seek(offset);
    }
    return bytes;
  }

  private @Nullable CompressionCodec codec() {
    return new CompressionCodecFactory(hadoop.value()).getCodec(path);
  }
}
