package io.sparkragged.formats.internal.text;

import com.github.luben.zstd.ZstdInputStream;
import io.sparkragged.formats.internal.CurrentFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.Reader;
import java.io.Serializable;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** A file on a Hadoop file system, which a task can open too. */
final class TextFile implements Serializable {
  private static final long serialVersionUID = 1;
  private static final char BYTE_ORDER_MARK = 0xFEFF;

  private final URI uri;
  private final SerializableConfiguration hadoop;

  TextFile(Path path, SerializableConfiguration hadoop) {
    this.uri = path.toUri();
    this.hadoop = hadoop;
  }

  /** The bytes, decompressed. */
  InputStream open() throws IOException {
    InputStream stored = openStored();
    if (uri.getPath().endsWith(".zst")) {
      // Hadoop's codec needs a native library that Spark does not ship.
      return new ZstdInputStream(stored);
    }
    CompressionCodec codec = codec();
    return codec == null ? stored : codec.createInputStream(stored);
  }

  /** The text without its byte order mark. Reading fails on bytes that the charset lacks. */
  Reader read(Charset charset) throws IOException {
    return read(charset.newDecoder());
  }

  Reader read(CharsetDecoder decoder) throws IOException {
    return decode(open(), decoder);
  }

  private static Reader decode(InputStream bytes, CharsetDecoder decoder) throws IOException {
    PushbackReader text = new PushbackReader(new InputStreamReader(bytes, decoder));
    try {
      int first = text.read();
      if (first >= 0 && first != BYTE_ORDER_MARK) {
        text.unread(first);
      }
      return text;
    } catch (IOException failure) {
      text.close();
      throw failure;
    }
  }

  /** The lines between two offsets, each moved on to the next line. For plain UTF-8 only. */
  @SuppressWarnings("deprecation") // The Commons IO of Spark 3.5.0 has no builder for the stream.
  Reader readLines(long from, long to) throws IOException {
    long start = from == 0 ? 0 : nextLine(from);
    long end = nextLine(to);
    FSDataInputStream stored = openStored();
    stored.seek(start);
    return decode(new BoundedInputStream(stored, end - start), StandardCharsets.UTF_8.newDecoder());
  }

  /** The file's length, or 0 if it is compressed and so must be read in one piece. */
  long splittableLength() throws IOException {
    return codec() == null ? length() : 0;
  }

  URI uri() {
    return uri;
  }

  String pattern() {
    return TextSource.escapeGlob(new Path(uri).toString());
  }

  @Override
  public String toString() {
    return CurrentFile.display(uri);
  }

  private long nextLine(long offset) throws IOException {
    long position = Math.min(offset, length());
    try (FSDataInputStream stored = openStored()) {
      stored.seek(position);
      InputStream bytes = new BufferedInputStream(stored);
      for (int next = bytes.read(); next >= 0; next = bytes.read()) {
        position++;
        if (next == '\n') {
          break;
        }
      }
    }
    return position;
  }

  private long length() throws IOException {
    Path path = new Path(uri);
    return path.getFileSystem(hadoop.value()).getFileStatus(path).getLen();
  }

  private FSDataInputStream openStored() throws IOException {
    Path path = new Path(uri);
    return path.getFileSystem(hadoop.value()).open(path);
  }

  private @Nullable CompressionCodec codec() {
    return new CompressionCodecFactory(hadoop.value()).getCodec(new Path(uri));
  }
}
