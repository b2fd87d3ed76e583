package io.sparkragged.udf.internal.exec.spill;

import io.sparkragged.kernels.internal.aggregate.PageFile;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.storage.BlockId;
import org.jspecify.annotations.Nullable;

/**
 * A temporary file that follows Spark's settings for compression and encryption. Reading it to its
 * end deletes it.
 *
 * <p>It takes no execution memory. Spark's sorter would, and a task that holds more than its share,
 * because other tasks began after it, is granted none.
 */
public final class SpillFile implements PageFile, AutoCloseable {
  private static final int BUFFER_BYTES = 32 << 10;

  private final TaskContext task;
  private final BlockId id;
  private final File file;
  private @Nullable DataOutputStream out;
  private @Nullable DataInputStream in;
  private long pagesLeft;

  public SpillFile(TaskContext task) {
    this.task = task;
    var block = SparkEnv.get().blockManager().diskBlockManager().createTempLocalBlock();
    id = block._1();
    file = block._2();
  }

  public void write(UnsafeRow row) {
    write(row.getBytes(), row.getSizeInBytes());
  }

  @Override
  public void write(byte[] bytes, int length) {
    task.killTaskIfInterrupted();
    try {
      if (out == null) {
        OutputStream plain =
            new BufferedOutputStream(Files.newOutputStream(file.toPath()), BUFFER_BYTES);
        out = new DataOutputStream(SparkEnv.get().serializerManager().wrapStream(id, plain));
      }
      out.writeInt(length);
      out.write(bytes, 0, length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    pagesLeft++;
  }

  @Override
  public void endWriting() {
    Uncheck.run(() -> IOUtils.close(out));
    out = null;
    task.taskMetrics().incDiskBytesSpilled(file.length());
  }

  /** Returns the next row, or null after the last. */
  public @Nullable UnsafeRow readRow(int fieldCount) {
    byte[] bytes = read();
    if (bytes == null) {
      return null;
    }
    UnsafeRow row = new UnsafeRow(fieldCount);
    row.pointTo(bytes, bytes.length);
    return row;
  }

  @Override
  public byte @Nullable [] read() {
    if (pagesLeft == 0) {
      close();
      return null;
    }
    task.killTaskIfInterrupted();
    try {
      if (in == null) {
        InputStream plain =
            new BufferedInputStream(Files.newInputStream(file.toPath()), BUFFER_BYTES);
        in = new DataInputStream(SparkEnv.get().serializerManager().wrapStream(id, plain));
      }
      byte[] bytes = new byte[in.readInt()];
      in.readFully(bytes);
      pagesLeft--;
      return bytes;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(out, in);
    out = null;
    in = null;
    Uncheck.get(() -> Files.deleteIfExists(file.toPath()));
  }
}
