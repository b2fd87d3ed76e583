package io.sparkragged.formats.internal.tfrecord;

import com.google.protobuf.InvalidProtocolBufferException;
import io.sparkragged.bridge.internal.shim.Scala;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.TaggedIOException;
import org.apache.commons.io.input.TaggedInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.Path;

/** The records of one file, plain or gzip, each checked against both of its checksums. */
final class RecordReader implements Closeable {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final Pattern OTHER_CODEC = Pattern.compile("\\.(bz2|lz4|snappy|zst)$");

  private final String file;
  private final long fileBytes;
  private final int maxGzipRecordBytes;
  private final byte[] header = new byte[Framing.HEADER_BYTES];
  private InputStream in;
  private boolean gzip;
  private byte[] data = new byte[0];
  private long number;
  private long offset;
  private long nextOffset;

  /** Consumes a record. */
  interface Action {
    void accept(Message record) throws IOException;
  }

  RecordReader(InputStream in, String file, long fileBytes, int maxGzipRecordBytes) {
    // Tagging distinguishes file system errors from gzip errors.
    this.in = new BufferedInputStream(new TaggedInputStream(in), BUFFER_BYTES);
    this.file = file;
    this.fileBytes = fileBytes;
    this.maxGzipRecordBytes = maxGzipRecordBytes;
  }

  static RecordReader open(Path file, long fileBytes, Configuration hadoop, int maxGzipRecordBytes)
      throws IOException {
    return new RecordReader(
        file.getFileSystem(hadoop).open(file), file.toString(), fileBytes, maxGzipRecordBytes);
  }

  /**
   * Hands the next record to {@code action}, or returns false after the last. Errors in the file,
   * and those that {@code action} finds in the record, are reported with the record's position.
   */
  boolean next(Action action) {
    return next(
        action,
        (failure, record) -> {
          throw failure;
        });
  }

  /**
   * Passes a bad record to {@code refused} instead of failing. Lengths have their own checksums, so
   * the start of the next record is still known and no record is lost.
   */
  boolean next(Action action, BiConsumer<TfRecordException, byte[]> refused) {
    number++;
    offset = nextOffset;
    try {
      if (number == 1 && startsAsGzip()) {
        inflate();
      }
      int headerBytes = in.readNBytes(header, 0, header.length);
      if (headerBytes == 0) {
        return false;
      }
      int length = checkedLength(headerBytes);
      readData(length);
      nextOffset += header.length + length + Framing.FOOTER_BYTES;
      try {
        if (!Framing.isIntact(data, length)) {
          throw BadRecordException.corrupt(
              "the checksum of its data is wrong, so the file is corrupt");
        }
        action.accept(new Message(data, 0, length));
      } catch (InvalidProtocolBufferException malformed) {
        String reason = "it is not a tf.train.Example or SequenceExample (%s)";
        refused.accept(
            failure(reason.formatted(malformed.getMessage()), true), Arrays.copyOf(data, length));
      } catch (BadRecordException bad) {
        refused.accept(failure(bad.reason, bad.damage), Arrays.copyOf(data, length));
      }
      return true;
    } catch (BadRecordException bad) {
      throw failure(bad.reason, bad.damage);
    } catch (TaggedIOException tagged) {
      IOException cause = Objects.requireNonNull(tagged.getCause());
      if (cause instanceof FileNotFoundException) {
        throw Scala.throwUnchecked(cause);
      }
      throw unreadable(cause, cause instanceof EOFException || cause instanceof ChecksumException);
    } catch (EOFException end) {
      throw failure("the file is cut short", true);
    } catch (IOException notGzip) {
      throw unreadable(notGzip, true);
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private boolean startsAsGzip() throws IOException {
    in.mark(header.length);
    int read = in.readNBytes(header, 0, header.length);
    in.reset();
    // A plain file starts with gzip's signature too if its first record has 35,615 bytes.
    boolean plain = read == 0 || (read == header.length && Framing.isIntact(header, Long.BYTES));
    if (plain || GzipCompressorInputStream.matches(header, read)) {
      return !plain;
    }
    if (DeflateCompressorInputStream.matches(header, read) || OTHER_CODEC.matcher(file).find()) {
      throw BadRecordException.refused("it is compressed, but not with gzip; decompress it first");
    }
    return file.endsWith(".gz");
  }

  /** The JDK's reader would take a damaged second member for the end of the file. */
  @SuppressWarnings("deprecation") // The builder is newer than the copy in Spark 3.5.
  private void inflate() throws IOException {
    gzip = true;
    in = new BufferedInputStream(new GzipCompressorInputStream(in, true), BUFFER_BYTES);
  }

  private int checkedLength(int headerBytes) throws EOFException {
    if (headerBytes < header.length) {
      throw new EOFException();
    }
    if (!Framing.isIntact(header, Long.BYTES)) {
      throw BadRecordException.corrupt(
          "the checksum of its length is wrong, so the file is corrupt"
              + (number == 1 ? " or is not TFRecord, plain or gzip" : ""));
    }
    long length = Framing.length(header);
    long left = Math.max(0, fileBytes - offset - header.length - Framing.FOOTER_BYTES);
    if (!gzip && Long.compareUnsigned(length, left) > 0) {
      throw BadRecordException.corrupt(
          tooLong(length, "the file is cut short and has room for", left));
    }
    int most = gzip ? maxGzipRecordBytes : Framing.MAX_RECORD_BYTES;
    if (Long.compareUnsigned(length, most) > 0) {
      String option = "the option " + TfRecordOptions.MAX_RECORD_BYTES + " allows";
      throw BadRecordException.refused(
          tooLong(length, gzip ? option : "a record holds at most", most));
    }
    return (int) length;
  }

  private static String tooLong(long length, String what, long bound) {
    return "its length is %s bytes, but %s %d"
        .formatted(Long.toUnsignedString(length), what, bound);
  }

  private void readData(int length) throws IOException {
    int wanted = length + Framing.FOOTER_BYTES;
    for (int filled = 0; filled < wanted; ) {
      if (filled == data.length) {
        // A gzip file's size does not bound a record's length, so grow only as bytes arrive.
        long capacity = gzip ? Math.min(wanted, Math.max(2L * filled, BUFFER_BYTES)) : wanted;
        data = Arrays.copyOf(data, (int) capacity);
      }
      int read = in.read(data, filled, Math.min(wanted, data.length) - filled);
      if (read < 0) {
        throw new EOFException();
      }
      filled += read;
    }
  }

  private TfRecordException unreadable(IOException cause, boolean damage) {
    TfRecordException failure = failure("it cannot be read (" + cause.getMessage() + ")", damage);
    failure.initCause(cause);
    return failure;
  }

  private TfRecordException failure(String reason, boolean damage) {
    return new TfRecordException(
        "%s, record %d at offset %d%s: %s"
            .formatted(file, number, offset, gzip ? " of the uncompressed data" : "", reason),
        damage);
  }
}
