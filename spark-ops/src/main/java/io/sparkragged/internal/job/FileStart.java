package io.sparkragged.internal.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.luben.zstd.ZstdInputStream;
import io.sparkragged.formats.internal.tfrecord.TfRecordFileFormat;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * The first bytes of a file, which tell its format where its name does not.
 *
 * @param bytes decompressed, as Latin-1
 * @param isHiddenGzip whether the file is gzip, and its name does not say so
 */
record FileStart(String bytes, boolean isHiddenGzip) {
  private static final int BYTES = 8192;
  private static final String GZIP = "\u001f\u008b\b";

  /** The control characters that neither separate fields nor colour a log. */
  private static final Pattern BINARY = Pattern.compile("[\\x00\\x04-\\x08\\x0e-\\x19]");

  /** A byte order mark, or Latin letters with a zero beside each. */
  private static final Pattern UTF_16 =
      Pattern.compile("\\xff\\xfe|\\xfe\\xff|(\\x00\\x00\\xfe\\xff)|\\x00?([\\s!-~]\\x00){6}");

  private static final Pattern DOCUMENT = Pattern.compile("%PDF-|<[?!]|<html|#!");
  private static final Pattern SEPARATOR = Pattern.compile("[\t,;|\\x01]|::");

  static FileStart of(Path file, Configuration hadoop) throws IOException {
    String name = file.getName();
    FileStart stored = new FileStart(read(file, hadoop, bytes -> bytes), false);
    try {
      if (stored.bytes.startsWith(GZIP) && !stored.isTfRecord()) {
        return new FileStart(read(file, hadoop, GZIPInputStream::new), !name.endsWith(".gz"));
      } else if (name.endsWith(".bz2") && stored.bytes.startsWith("BZh")) {
        return new FileStart(read(file, hadoop, BZip2CompressorInputStream::new), false);
      } else if (name.endsWith(".zst")) {
        return new FileStart(read(file, hadoop, ZstdInputStream::new), false);
      }
    } catch (IOException damaged) {
      // The name may still tell a format, whose reader then reports the damage.
    }
    return stored;
  }

  boolean isTfRecord() {
    return TfRecordFileFormat.startsFile(bytes.getBytes(ISO_8859_1));
  }

  boolean isText() {
    return UTF_16.matcher(bytes).lookingAt() || !BINARY.matcher(bytes).find();
  }

  /** Without a byte order mark, white space and the zeros of UTF-16. */
  String visible() {
    return bytes.replaceAll("[^!-~]", "");
  }

  /** Whether most lines have a separator, or all have the same number of words. */
  boolean isTable() {
    List<String> all = bytes.replace("\0", "").lines().filter(line -> !line.isBlank()).toList();
    boolean isCut = bytes.length() == BYTES && all.size() > 1;
    List<String> lines = isCut ? all.subList(0, all.size() - 1) : all;
    long separated = lines.stream().filter(SEPARATOR.asPredicate()).count();
    long widths = lines.stream().map(line -> StringUtils.split(line).length).distinct().count();
    return isText()
        && !DOCUMENT.matcher(visible()).lookingAt()
        && (2 * separated > lines.size() || (all.size() > 1 && widths == 1));
  }

  private static String read(
      Path file, Configuration hadoop, IOFunction<InputStream, InputStream> decompress)
      throws IOException {
    try (InputStream stored = file.getFileSystem(hadoop).open(file);
        InputStream plain = decompress.apply(stored)) {
      return new String(plain.readNBytes(BYTES), ISO_8859_1);
    }
  }
}
