package io.sparkragged.udf.internal.exec.aggregate;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.apache.spark.SparkEnv;
import org.apache.spark.storage.BlockId;
import org.jspecify.annotations.Nullable;

/**
 * Pieces of groups' states in a file, which follows Spark's settings for compression and
 * encryption. It is written whole, and then read once.
 */
final class SpillFile implements Closeable {
  private static final int BUFFER_BYTES = 32 << 10;

  private final BlockId id;
  private final File file;
  private @Nullable DataOutputStream out;
  private @Nullable DataInputStream in;
  private long piecesLeft;
  private @Nullable Piece head;

  /** Some or all of one aggregate's state, with the bytes of its group's key and their hash. */
  @SuppressWarnings("ArrayRecordComponent") // Pieces are never compared.
  record Piece(int hash, byte[] key, int aggregate, byte[] state) {}

  SpillFile() {
    var block = SparkEnv.get().blockManager().diskBlockManager().createTempLocalBlock();
    id = block._1();
    file = block._2();
  }

  void write(Piece piece) throws IOException {
    if (out == null) {
      OutputStream plain = Files.newOutputStream(file.toPath());
      out =
          new DataOutputStream(
              new BufferedOutputStream(
                  SparkEnv.get().serializerManager().wrapStream(id, plain), BUFFER_BYTES));
    }
    out.writeLong((long) piece.hash() << 32 | piece.aggregate());
    out.writeLong((long) piece.key().length << 32 | piece.state().length);
    out.write(piece.key());
    out.write(piece.state());
    piecesLeft++;
  }

  /** Ends the writing, and returns the file's size. */
  long finish() throws IOException {
    if (out != null) {
      out.close();
      out = null;
    }
    return file.length();
  }

  /** Returns the piece that {@link #advance} has read. */
  Piece head() {
    return Objects.requireNonNull(head);
  }

  /** Reads the next piece, or deletes the file and returns false. */
  boolean advance() throws IOException {
    if (piecesLeft-- == 0) {
      close();
      return false;
    } else if (in == null) {
      InputStream plain =
          new BufferedInputStream(Files.newInputStream(file.toPath()), BUFFER_BYTES);
      in =
          new DataInputStream(
              new BufferedInputStream(SparkEnv.get().serializerManager().wrapStream(id, plain)));
    }
    long hashAndAggregate = in.readLong();
    long lengths = in.readLong();
    byte[] key = new byte[(int) (lengths >>> 32)];
    byte[] state = new byte[(int) lengths];
    in.readFully(key);
    in.readFully(state);
    head = new Piece((int) (hashAndAggregate >>> 32), key, (int) hashAndAggregate, state);
    return true;
  }

  @Override
  public void close() throws IOException {
    head = null;
    IOUtils.closeQuietly(out, in);
    out = null;
    in = null;
    Files.deleteIfExists(file.toPath());
  }
}
