package io.sparkragged.formats.internal.arrow.read;

import io.sparkragged.bridge.internal.shim.Scala;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** An open file. Every read is checked against the file's size before memory is allocated. */
final class FileInput implements Closeable {
  static final int MAX_ARRAY_BYTES = Integer.MAX_VALUE - 1024;

  private final Path path;
  private final long size;
  private final FSDataInputStream input;

  FileInput(Path path, Configuration hadoop) {
    this.path = path;
    try {
      FileSystem files = path.getFileSystem(hadoop);
      size = files.getFileStatus(path).getLen();
      input = files.open(path);
    } catch (IOException e) {
      throw Scala.throwUnchecked(e);
    }
  }

  long size() {
    return size;
  }

  void require(long offset, long length, String what) {
    if (offset < 0 || length < 0 || length > size - offset) {
      throw corrupt(offset, what + " takes " + length + " bytes, but the file ends at " + size);
    }
  }

  ByteBuffer read(long offset, long length, String what) {
    require(offset, length, what);
    if (length > MAX_ARRAY_BYTES) {
      throw refused(offset, what + " takes " + length + " bytes; the most is " + MAX_ARRAY_BYTES);
    }
    byte[] bytes = new byte[(int) length];
    readInto(bytes, offset, bytes.length);
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  void readInto(byte[] bytes, long offset, int length) {
    if (length == 0) {
      return;
    }
    try {
      // A positioned read opens a local file and its checksums anew on every call.
      input.seek(offset);
      input.readFully(bytes, 0, length);
    } catch (ChecksumException e) {
      throw corrupt(e.getPos(), "the file system's checksum does not match");
    } catch (EOFException e) {
      throw corrupt(offset, "the file or its checksums end within the next " + length + " bytes");
    } catch (IOException e) {
      throw Scala.throwUnchecked(e);
    } catch (RuntimeException e) {
      // Wrap it, or the caller would report it as malformed metadata.
      ArrowFileException failure = refused(offset, "the file system failed");
      failure.initCause(e);
      throw failure;
    }
  }

  ArrowFileException corrupt(long offset, String problem) {
    return new ArrowFileException(
        path + " is not a valid Arrow file, at offset " + offset + ": " + problem, true);
  }

  /** Returns the error for a valid file with contents that Spark cannot represent. */
  ArrowFileException refused(long offset, String problem) {
    return new ArrowFileException(
        "Cannot read " + path + " at offset " + offset + ": " + problem, false);
  }

  /** FlatBuffers does not validate offsets, so corrupt metadata can cause any runtime exception. */
  ArrowFileException metadataError(long offset, RuntimeException failure) {
    if (failure instanceof ArrowFileException known) {
      return known;
    }
    ArrowFileException corrupt = corrupt(offset, "the metadata is malformed");
    corrupt.addSuppressed(failure);
    return corrupt;
  }

  @Override
  public void close() {
    try {
      input.close();
    } catch (IOException e) {
      throw Scala.throwUnchecked(e);
    }
  }
}
