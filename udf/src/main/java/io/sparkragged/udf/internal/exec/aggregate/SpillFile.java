package io.sparkragged.udf.internal.exec.aggregate;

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
 * Partial rows in a file, which follows Spark's settings for compression and encryption. It is
 * written whole, and then read once.
 *
 * <p>It takes no execution memory. Spark's sorter would, and a task that holds more than its share,
 * because other tasks began after it, is granted none.
 */
final class SpillFile implements AutoCloseable {
  private static final int BUFFER_BYTES = 32 << 10;

  private final TaskContext task;
  private final BlockId id;
  private final File file;
  private final UnsafeRow row;
  private @Nullable DataOutputStream out;
  private @Nullable DataInputStream in;
  private byte[] bytes = {};
  private long rowsLeft;

  SpillFile(AggregateTask plan, TaskContext task) {
    this.task = task;
    var block = SparkEnv.get().blockManager().diskBlockManager().createTempLocalBlock();
    id = block._1();
    file = block._2();
    row = new UnsafeRow(plan.blockField() + 1);
  }

  void write(UnsafeRow partialRow) {
    try {
      if (out == null) {
        OutputStream plain =
            new BufferedOutputStream(Files.newOutputStream(file.toPath()), BUFFER_BYTES);
        out = new DataOutputStream(SparkEnv.get().serializerManager().wrapStream(id, plain));
        bytes = new byte[BUFFER_BYTES];
      }
      out.writeInt(partialRow.getSizeInBytes());
      partialRow.writeToStream(out, bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    rowsLeft++;
  }

  void endWriting() {
    Uncheck.run(() -> IOUtils.close(out));
    out = null;
    bytes = new byte[0];
    task.taskMetrics().incDiskBytesSpilled(file.length());
  }

  /** Returns a row that is valid until the next call, or deletes the file and returns null. */
  @Nullable UnsafeRow next() {
    if (rowsLeft == 0) {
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
      int size = in.readInt();
      bytes = size > bytes.length ? new byte[size] : bytes;
      in.readFully(bytes, 0, size);
      row.pointTo(bytes, size);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    rowsLeft--;
    return row;
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(out, in);
    out = null;
    in = null;
    Uncheck.get(() -> Files.deleteIfExists(file.toPath()));
  }
}
